#include "model/state/branch_region.h"

#include "model/state/analysis.h"

#include <string.h>

typedef enum { EFFECT_REGISTERS, EFFECT_STACK, EFFECT_OTHER } Effect;

// Arguments and results are addressed from the frame itself, and local variables through a register.
static bool accesses_call_parameter(const PtxInstruction *access) {
  return ptx_get_address(access)->slot == PTX_SLOT_FRAME;
}

static Effect get_effect(PtxDataflow *dataflow, const PtxFunction *function,
                         const PtxInstruction *at, unsigned call_depth) {
  enum { MAX_CALL_DEPTH = 3 };
  switch (at->opcode) {
  case PTX_OP_BRA:
  case PTX_OP_READ_SPECIAL:
  case PTX_OP_CVTA:
  case PTX_OP_CVTA_TO:
    return EFFECT_REGISTERS;
  case PTX_OP_RET:
    return call_depth ? EFFECT_REGISTERS : EFFECT_OTHER;
  case PTX_OP_LD:
    return at->modifiers.semantics == PTX_SEM_WEAK ? EFFECT_REGISTERS : EFFECT_OTHER;
  case PTX_OP_ST:
    if (ptx_dataflow_accesses_memory(dataflow, function, at))
      return EFFECT_OTHER;
    return accesses_call_parameter(at) ? EFFECT_REGISTERS : EFFECT_STACK;
  case PTX_OP_CALL: {
    const PtxFunction *callee = at->call->callee;
    if (!callee || !callee->defined || call_depth == MAX_CALL_DEPTH)
      return EFFECT_OTHER;
    Effect effect = EFFECT_REGISTERS;
    for (uint32_t i = 0; i < callee->code_count && effect != EFFECT_OTHER; i++) {
      Effect own = get_effect(dataflow, callee, &callee->code[i], call_depth + 1);
      effect = MAX(effect, own);
    }
    return effect;
  }
  default:
    return ptx_is_arithmetic(at->opcode) ? EFFECT_REGISTERS : EFFECT_OTHER;
  }
}

static bool is_stack_store(const Subject *subject, const PtxInstruction *at) {
  return at->opcode == PTX_OP_ST &&
         get_effect(subject->dataflow, subject->function, at, 0) == EFFECT_STACK;
}

static bool may_be_stack_load(const Subject *, const PtxInstruction *at) {
  PtxSpace space = at->modifiers.space;
  return at->opcode == PTX_OP_LD && !accesses_call_parameter(at) &&
         (space == PTX_SPACE_LOCAL || space == PTX_SPACE_GENERIC);
}

static void *find_code_before_stack_loads(const Subject *subject) {
  g_autofree bool *loads = subject_find_instructions(subject, may_be_stack_load);
  g_autofree bool *stores = subject_find_instructions(subject, is_stack_store);
  return ptx_find_preceding(subject->function, loads, stores);
}

// Whether a load can read the stack after the join, before any store has written to it again. If none
// can, the region's stores are to scratch memory, like those of the argument reduction in sinf.
static bool may_read_stack(const Subject *subject, const PtxInstruction *join) {
  return may_be_stack_load(subject, join) ||
         subject_get_flag(subject, find_code_before_stack_loads, join);
}

static bool only_computes(const Subject *subject, const GPtrArray *controlled,
                          const PtxInstruction *join) {
  Effect effect = EFFECT_REGISTERS;
  for (unsigned i = 0; i < controlled->len && effect != EFFECT_OTHER; i++) {
    Effect own = get_effect(subject->dataflow, subject->function, controlled->pdata[i], 0);
    effect = MAX(effect, own);
  }
  return effect == EFFECT_REGISTERS || (effect == EFFECT_STACK && !may_read_stack(subject, join));
}

static void add_references(uint32_t *counts, const PtxInstruction *at) {
  for (unsigned i = 0; i < at->value_count; i++)
    counts[at->values[i].slot]++;
  counts[at->guard.slot]++;
}

// Returns for each slot how often the function names it.
static void *count_references(const Subject *subject) {
  const PtxFunction *function = subject->function;
  uint32_t *counts = g_new0(uint32_t, function->slot_count);
  for (uint32_t i = 0; i < function->code_count; i++)
    add_references(counts, &function->code[i]);
  for (unsigned i = 0; i < function->result_count; i++)
    counts[function->results[i].value.slot]++;
  return counts;
}

// Returns the registers that `controlled` writes and that other code names.
static GArray *list_results(const Subject *subject, const GPtrArray *controlled) {
  const uint32_t *totals = subject_analyze_function(subject, count_references);
  g_autofree uint32_t *counts = g_new0(uint32_t, subject->function->slot_count);
  for (unsigned i = 0; i < controlled->len; i++)
    add_references(counts, controlled->pdata[i]);
  GArray *slots = g_array_new(true, false, sizeof(uint32_t));
  for (unsigned i = 0; i < controlled->len; i++) {
    const PtxInstruction *at = controlled->pdata[i];
    for (const PtxValue *value = at->values; value != at->values + at->written_count; value++) {
      if (ptx_is_register(value) && counts[value->slot] < totals[value->slot])
        g_array_append_val(slots, value->slot);
      counts[value->slot] = totals[value->slot];
    }
  }
  return slots;
}

static void *analyze_region(const Subject *subject) {
  const PtxFlow *flow = subject_get_flow(subject);
  const PtxInstruction *join = ptx_flow_get_join(flow, subject->instruction);
  if (!join)
    return g_new0(BranchRegion, 1);
  g_autoptr(GPtrArray) controlled = ptx_flow_list_controlled(flow, subject->instruction);
  g_autoptr(GArray) slots = list_results(subject, controlled);
  BranchRegion *region = g_malloc(sizeof *region + slots->len * sizeof(uint32_t));
  *region = (BranchRegion){join, only_computes(subject, controlled, join), slots->len};
  memcpy(region->slots, slots->data, slots->len * sizeof(uint32_t));
  return region;
}

const BranchRegion *lanes_get_branch_region(const Lanes *lanes) {
  return module_analyze(lanes->warp->cta->grid->shape->module, analyze_region, lanes->instruction);
}

const PtxInstruction *lanes_get_branch_join(const Lanes *lanes) {
  const ModelModule *module = lanes->warp->cta->grid->shape->module;
  return ptx_flow_get_join(module_get_flow(module, lanes->frame->code->function),
                           lanes->instruction);
}
