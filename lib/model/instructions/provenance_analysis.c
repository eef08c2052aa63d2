#include "model/instructions/provenance_analysis.h"

#include "model/memory/slices.h"
#include "ptx/extension.h"

// ---- Indices

static bool is_literal(const PtxValue *value) {
  return value->slot == PTX_SLOT_ZERO;
}

// Whether the operand at `position` comes from no load, special register or loop counter.
static bool is_uniform_operand(const Subject *subject, const PtxInstruction *at,
                               unsigned position) {
  return !(get_operand_contents(subject, at, position) &
           (SLICE_MEMORY | SLICE_NONLINEAR | SLICE_REASSIGNMENT));
}

// A register on the way back from an address that is a uniform base plus a scaled and masked copy of it.
typedef struct {
  uint32_t slot;
  uint64_t bits; // those that the address determines
} AddressTerm;

enum { MAX_TERM_COUNT = 12 };

// Returns the number of terms.
static unsigned list_address_terms(const Subject *subject, const PtxInstruction *store,
                                   AddressTerm terms[MAX_TERM_COUNT]) {
  const PtxValue *value = ptx_get_address(store);
  uint64_t bits = UINT64_MAX;
  unsigned count = 0;
  while (count < MAX_TERM_COUNT && ptx_is_register(value)) {
    const PtxInstruction *at =
        ptx_dataflow_find_only_writer(subject->dataflow, subject->function, value);
    bits &= value->mask;
    if (!at)
      break;
    terms[count++] = (AddressTerm){value->slot, bits};
    if (ptx_has_flag(at, PTX_FLAG_SAT))
      break;
    bool has_literal = at->value_count == 3 && is_literal(&at->values[2]);
    uint64_t literal = has_literal ? at->values[2].constant : 0;
    unsigned position = 1;
    if (at->opcode == PTX_OP_AND && has_literal)
      bits &= literal;
    else if (at->opcode == PTX_OP_OR && has_literal)
      bits &= ~literal;
    else if (at->opcode == PTX_OP_SHL && has_literal && literal < 64)
      bits >>= literal;
    else if (at->opcode == PTX_OP_MUL && at->modifiers.mode != PTX_MODE_HI &&
             __builtin_popcountll(literal) == 1)
      bits >>= __builtin_ctzll(literal);
    else if (at->opcode == PTX_OP_CVT && !ptx_type_is_float(at->modifiers.types[0]) &&
             !ptx_type_is_float(at->modifiers.types[1]))
      bits = low_bits(
          bits, MIN(ptx_type_bits(at->modifiers.types[0]), ptx_type_bits(at->modifiers.types[1])));
    else if (at->opcode == PTX_OP_ADD && bits == value->mask && is_uniform_operand(subject, at, 1))
      position = 2;
    else if (at->opcode != PTX_OP_ADD || bits != value->mask || !is_uniform_operand(subject, at, 2))
      break;
    value = ptx_operand(at, position);
  }
  return count;
}

// Returns the bits of register `source` that the address of `store` determines.
static uint64_t find_determined_bits(const Subject *subject, const PtxInstruction *store,
                                     const PtxValue *source) {
  AddressTerm terms[MAX_TERM_COUNT];
  for (unsigned i = 0, count = list_address_terms(subject, store, terms); i < count; i++)
    if (terms[i].slot == source->slot)
      return terms[i].bits;
  return 0;
}

// Returns a flag for each slot that is a term of some store's address.
static void *find_address_terms(const Subject *subject) {
  const PtxFunction *function = subject->function;
  bool *is_term = g_new0(bool, function->slot_count);
  for (const PtxInstruction *at = function->code; at < function->code + function->code_count;
       at++) {
    AddressTerm terms[MAX_TERM_COUNT];
    for (unsigned i = at->opcode == PTX_OP_ST ? list_address_terms(subject, at, terms) : 0; i--;)
      is_term[terms[i].slot] = true;
  }
  return is_term;
}

// nvcc computes the offset of `table[x & 63]` as `x << 2 & 252`, so the key is no term of it. Returns
// whether the result of `masking`, an `and`, reaches only stores whose addresses determine it.
static bool is_masked_key(const Subject *subject, const PtxInstruction *masking) {
  const bool *is_term = subject_analyze_function(subject, find_address_terms);
  uint64_t mask = ptx_operand(masking, 2)->constant & masking->values->mask;
  if (!is_literal(ptx_operand(masking, 2)) || (mask && !is_term[ptx_operand(masking, 1)->slot]))
    return false;
  g_autoptr(GArray) uses = ptx_dataflow_find_uses(subject->dataflow, subject->function, masking);
  for (unsigned i = 0; i < uses->len; i++) {
    const PtxUse *use = &g_array_index(uses, PtxUse, i);
    if (use->instruction != use->site || use->instruction->opcode != PTX_OP_ST ||
        (mask & ~find_determined_bits(subject, use->instruction, ptx_operand(masking, 1))))
      return false;
  }
  return uses->len != 0;
}

static void *find_index_slots(const Subject *subject) {
  const PtxFunction *function = subject->function;
  bool *is_index = g_new0(bool, function->slot_count);
  for (bool has_grown = true; has_grown;) {
    has_grown = false;
    for (const PtxInstruction *at = function->code + function->code_count; at-- > function->code;) {
      bool stores = is_memory_store(subject, at);
      bool is_term = opcode_scales_or_offsets(at->opcode) && is_index[at->values->slot];
      for (unsigned i = at->written_count; i < (stores ? 1U : is_term ? at->value_count : 0); i++) {
        has_grown |= !is_index[at->values[i].slot];
        is_index[at->values[i].slot] = true;
      }
    }
  }
  for (const PtxInstruction *at = function->code; at < function->code + function->code_count; at++)
    if (at->opcode == PTX_OP_AND && is_masked_key(subject, at))
      is_index[at->values->slot] = true;
  return is_index;
}

bool lanes_is_index_slot(const Lanes *lanes, uint32_t slot) {
  const bool *is_index = module_analyze(lanes->warp->cta->grid->shape->module, find_index_slots,
                                        lanes->frame->code->function->code);
  return is_index[slot];
}

// ---- Shared memory

static bool may_write_shared(const Subject *subject, const PtxInstruction *at) {
  if (ptx_has_property(at->opcode, PTX_PROPERTY_ACCESS))
    return at->opcode != PTX_OP_LD && at->modifiers.space != PTX_SPACE_GLOBAL &&
           ptx_dataflow_accesses_memory(subject->dataflow, subject->function, at);
  return !ptx_is_arithmetic(at->opcode) && !opcode_scales_or_offsets(at->opcode) &&
         !ptx_has_property(at->opcode, PTX_PROPERTY_EXCHANGES_DATA | PTX_PROPERTY_BARRIER) &&
         at->opcode != PTX_OP_BAR_WARP && at->opcode != PTX_OP_READ_SPECIAL &&
         at->opcode != PTX_OP_BRA && at->opcode != PTX_OP_RET && at->opcode != PTX_OP_FENCE;
}

static bool has_input_independent_staging(const Subject *subject) {
  const PtxFunction *function = subject->function;
  g_autofree bool *stores = subject_find_instructions(subject, may_write_shared);
  g_autofree bool *precedes_store = ptx_find_preceding(function, stores, nullptr);
  unsigned contents = 0;
  for (uint32_t i = 0; i < function->code_count; i++) {
    const PtxInstruction *at = &function->code[i];
    if (stores[i] && at->opcode != PTX_OP_ST)
      return false;
    if (stores[i])
      contents |= get_address_contents(subject, at);
    if (ptx_is_register(&at->guard) && (stores[i] || precedes_store[i]))
      contents |= get_operand_contents(subject, at, PTX_NO_POSITION);
  }
  return !(contents & SLICE_MEMORY);
}

static void *analyze_staging(const Subject *subject) {
  bool is_independent = has_input_independent_staging(subject);
  return g_memdup2(&is_independent, sizeof is_independent);
}

bool lanes_has_input_independent_staging(const Lanes *lanes) {
  const GridShape *shape = lanes->warp->cta->grid->shape;
  return *(const bool *)module_analyze(shape->module, analyze_staging, shape->kernel->code);
}
