#include "model/memory/store_role.h"

#include "model/memory/slices.h"

enum { VALUE_POSITION = 1 };

static bool is_literal(const Subject *subject, const PtxValue *value) {
  enum { MAX_COPY_COUNT = 8 };
  for (unsigned i = 0; ptx_is_register(value) && i < MAX_COPY_COUNT; i++) {
    const PtxInstruction *writer =
        ptx_dataflow_find_only_writer(subject->dataflow, subject->function, value);
    if (!writer || writer->opcode != PTX_OP_MOV)
      return false;
    value = ptx_operand(writer, 1);
  }
  return value->slot == PTX_SLOT_ZERO;
}

static bool stores_literal(const Subject *subject) {
  const PtxInstruction *store = subject->instruction;
  for (unsigned i = 0; i < store->operands[VALUE_POSITION].count; i++)
    if (!is_literal(subject, ptx_operand(store, VALUE_POSITION) + i))
      return false;
  return true;
}

static bool branches_on_loaded_value(const Subject *subject, const PtxInstruction *at) {
  return at->opcode == PTX_OP_BRA &&
         (get_operand_contents(subject, at, PTX_NO_POSITION) & SLICE_MEMORY);
}

// Returns a flag for each instruction that runs only for some loaded values, as the store of a search does.
static void *find_code_under_loaded_conditions(const Subject *subject) {
  g_autofree bool *branches = subject_find_instructions(subject, branches_on_loaded_value);
  return ptx_flow_find_controlled(subject_get_flow(subject), branches);
}

// Returns a flag for each instruction from a fence up to the next store, such as the flag of a release
// pattern.
static void *find_code_up_to_fenced_stores(const Subject *subject) {
  g_autofree bool *stores = subject_find_instructions(subject, is_memory_store);
  return ptx_find_following(subject->function, get_fences(subject), stores);
}

static StoreRole classify_store(const Subject *subject) {
  const PtxInstruction *store = subject->instruction;
  if (stores_literal(subject))
    return STORE_ROLE_CONSTANT;
  if (store->modifiers.semantics != PTX_SEM_VOLATILE)
    return STORE_ROLE_SIGNAL;
  unsigned address = get_address_contents(subject, store);
  bool is_loaded = get_operand_contents(subject, store, VALUE_POSITION) & SLICE_MEMORY;
  if (subject_get_flag(subject, find_code_up_to_fenced_stores, store) || (address & SLICE_MEMORY) ||
      (!is_loaded && is_followed_by_fence(subject)))
    return STORE_ROLE_SIGNAL;
  bool is_indexed = address & (SLICE_THREAD_INDEX | SLICE_CTA_INDEX);
  return is_indexed ||
                 (is_loaded && !subject_get_flag(subject, find_code_under_loaded_conditions, store))
             ? STORE_ROLE_DATA
             : STORE_ROLE_SIGNAL;
}

static void *analyze_role(const Subject *subject) {
  StoreRole role = classify_store(subject);
  return g_memdup2(&role, sizeof role);
}

StoreRole store_get_role(const ModelModule *module, const PtxInstruction *store) {
  return *(const StoreRole *)module_analyze(module, analyze_role, store);
}
