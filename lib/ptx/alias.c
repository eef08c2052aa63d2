// A value's number is linear in those of its terms, so that the order of a sum does not matter.
#include "ptx/alias.h"

#include "base/scramble.h"

typedef struct {
  PtxDataflow *dataflow;
  const PtxFunction *function;
  unsigned remaining_steps;
  bool has_unknown; // a term may equal one with another number
} Numbering;

// A literal is its own number, so that it equals the same offset in an address.
static uint64_t number_slot(uint32_t slot) {
  return slot == PTX_SLOT_ZERO ? 0 : scramble(slot);
}

static uint64_t number_value(Numbering *numbering, const PtxValue *value);

static uint64_t number_result(Numbering *numbering, const PtxInstruction *at) {
  uint64_t sources[3] = {}, hash = at->opcode;
  for (unsigned i = at->written_count; i < at->value_count; i++) {
    uint64_t number = number_value(numbering, &at->values[i]);
    sources[MIN(i - at->written_count, G_N_ELEMENTS(sources) - 1)] = number;
    hash = scramble(hash) + number;
  }
  switch (at->opcode) {
  case PTX_OP_MOV:
  case PTX_OP_CVT:
  case PTX_OP_CVTA:
  case PTX_OP_CVTA_TO:
    return sources[0];
  case PTX_OP_ADD:
    return sources[0] + sources[1];
  case PTX_OP_SUB:
    return sources[0] - sources[1];
  case PTX_OP_MUL:
  case PTX_OP_MAD:
    return sources[0] * sources[1] + sources[2];
  case PTX_OP_SHL:
    return sources[1] < 64 ? sources[0] << sources[1] : scramble(hash);
  case PTX_OP_READ_SPECIAL:
    return scramble(scramble(hash) + (uint64_t)at->special * 4 + at->component);
  default:
    return scramble(hash);
  }
}

static bool has_fixed_result(const PtxInstruction *at) {
  PtxOpcode opcode = at->opcode;
  return at->written_count == 1 &&
         (ptx_is_arithmetic(opcode) || opcode == PTX_OP_CVTA || opcode == PTX_OP_CVTA_TO ||
          opcode == PTX_OP_READ_SPECIAL ||
          (opcode == PTX_OP_LD && at->modifiers.space == PTX_SPACE_PARAM));
}

static uint64_t number_value(Numbering *numbering, const PtxValue *value) {
  if (!ptx_is_register(value))
    return number_slot(value->slot) + value->constant;
  const PtxInstruction *writer =
      ptx_dataflow_find_only_writer(numbering->dataflow, numbering->function, value);
  if (!writer || !has_fixed_result(writer) || !numbering->remaining_steps) {
    numbering->has_unknown = true;
    return number_slot(value->slot) + value->constant;
  }
  numbering->remaining_steps--;
  return number_result(numbering, writer) + value->constant;
}

static uint64_t number_address(Numbering *numbering, const PtxInstruction *access) {
  enum { MAX_STEPS = 256 };
  numbering->remaining_steps = MAX_STEPS;
  return number_value(numbering, ptx_get_address(access));
}

uint64_t ptx_number_address(PtxDataflow *dataflow, const PtxFunction *function,
                            const PtxInstruction *access) {
  return number_address(&(Numbering){.dataflow = dataflow, .function = function}, access);
}

PtxAlias ptx_compare_addresses(PtxDataflow *dataflow, const PtxFunction *function,
                               const PtxInstruction *first, const PtxInstruction *second) {
  Numbering numbering = {.dataflow = dataflow, .function = function};
  uint64_t number = number_address(&numbering, first);
  if (number - number_address(&numbering, second) < ptx_get_access_size(second))
    return PTX_ALIAS_YES;
  return numbering.has_unknown ? PTX_ALIAS_MAYBE : PTX_ALIAS_NO;
}
