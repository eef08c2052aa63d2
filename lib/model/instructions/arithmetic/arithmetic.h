// Instructions that compute registers from registers, and the combining step of reductions.
#pragma once

#include "model/instructions/arithmetic/operation.h"
#include "ptx/extension.h"

// `instruction` is one for which ptx_is_arithmetic holds, and must outlive the result.
[[nodiscard]] ArithmeticOperation arithmetic_decode(const PtxInstruction *instruction);

// The caller applies the guard to `lanes`. The host must be in its default floating-point
// environment, which this leaves unchanged but for the exception flags.
static inline void arithmetic_execute_lanes(const ArithmeticOperation *operation,
                                            uint32_t *registers, LaneMask lanes) {
  operation->execute(operation, registers, lanes);
}

// The lanes in which an integer div or rem has an unspecified result; 0 for other instructions.
// Call it before the instruction, which may overwrite its divisor.
LaneMask arithmetic_find_zero_divisors(const PtxInstruction *instruction,
                                       const uint32_t *registers);

// What memory holds after atom, red, red.async or a bulk reduction applies `operand` to `old`.
// Takes every operation but CAS and POPC, and types of up to 64 bits. `flush` treats f32 subnormals as zero, as additions in global memory do.
uint64_t arithmetic_combine(PtxOperation operation, PtxType type, uint64_t old, uint64_t operand,
                            bool flush);

// One step of redux, with its .abs and .NaN.
uint64_t arithmetic_reduce(const PtxModifiers *modifiers, uint64_t left, uint64_t right);
