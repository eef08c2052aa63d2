// The families of arithmetic instructions. Each takes the source values in order, with 0 for those
// that are absent, and returns the result. Private to this directory.
#pragma once

#include "model/instructions/arithmetic/formats.h"
#include "ptx/extension.h"

uint64_t integer_evaluate(const PtxInstruction *instruction, const uint64_t *sources);
uint64_t integer_evaluate_carried(const PtxInstruction *instruction, const uint64_t *sources,
                                  uint64_t *carry);
uint64_t bits_evaluate(const PtxInstruction *instruction, const uint64_t *sources);
uint64_t float_evaluate(const PtxInstruction *instruction, const uint64_t *sources);
uint64_t video_evaluate(const PtxInstruction *instruction, const uint64_t *sources);
uint64_t convert_evaluate(const PtxInstruction *instruction, const uint64_t *sources);
uint64_t convert_pack_evaluate(const PtxInstruction *instruction, const uint64_t *sources);

// setp has two results: the first is in bit 0 and the second in bit 1.
uint64_t compare_evaluate(const PtxInstruction *instruction, const uint64_t *sources);

// Clamps `value`, which is negative only if `is_signed`, to the range of an integer type.
uint64_t saturate_integer(PtxType type, uint64_t value, bool is_signed);

// One lane of a source, with .ftz applied, and one lane of a result, with .sat, .relu, .satfinite,
// rounding and .ftz applied.
double float_source(PtxType lane, uint64_t bits, uint64_t flags);
uint64_t float_result(PtxType lane, double value, PtxRounding rounding, uint64_t flags);

// AND, OR or XOR; any other operation gives `a`.
static inline uint64_t combine_logically(PtxOperation operation, uint64_t a, uint64_t b) {
  switch (operation) {
  case PTX_OPERATION_AND:
    return a & b;
  case PTX_OPERATION_OR:
    return a | b;
  case PTX_OPERATION_XOR:
    return a ^ b;
  default:
    return a;
  }
}

static inline uint64_t reverse_bits(uint64_t a, unsigned bits) {
  uint64_t result = 0;
  for (unsigned i = 0; i < bits; i++)
    result = result << 1 | (a >> i & 1);
  return result;
}

static inline bool is_packed(PtxType type) {
  return ptx_types[type].lane != type;
}

static inline PtxRelation relate_integers(PtxType type, uint64_t a, uint64_t b) {
  a = extend_type(a, type);
  b = extend_type(b, type);
  return ptx_type_is_signed(type) ? PTX_RELATION((int64_t)a, (int64_t)b) : PTX_RELATION(a, b);
}
