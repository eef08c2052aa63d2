#include "model/explore/exhaustive/successors.h"

#include "model/instructions/access/load_store.h"
#include "model/memory/access.h"
#include "model/ordering/channel.h"
#include "model/state/analysis.h"
#include "model/state/operands.h"
#include "model/state/shape.h"
#include "ptx/flow.h"

// Has bit n for the nth entry of Taint.slots.
typedef uint64_t SlotSet;

// The registers that depend on the subject's result on every path. Any beyond the first 64 are taken
// to be independent.
typedef struct {
  uint32_t slots[64];
  unsigned slot_count;
} Taint;

bool opcode_is_synchronization(PtxOpcode opcode) {
  return ptx_is_collective(opcode) ||
         ptx_has_property(opcode, PTX_PROPERTY_MBARRIER | PTX_PROPERTY_BULK |
                                      PTX_PROPERTY_CP_ASYNC | PTX_PROPERTY_TENSOR_CORE) ||
         opcode == PTX_OP_ST_ASYNC || opcode == PTX_OP_RED_ASYNC ||
         opcode == PTX_OP_GRIDDEP_LAUNCH || opcode == PTX_OP_GRIDDEP_WAIT;
}

static bool is_exit(const PtxFunction *function, const PtxInstruction *instruction) {
  return instruction->opcode == PTX_OP_EXIT ||
         (instruction->opcode == PTX_OP_RET && function->is_kernel);
}

static bool is_strong_write(const PtxInstruction *instruction) {
  return instruction_is_strong(instruction) && instruction->opcode != PTX_OP_LD;
}

// A call or a return stands for all of the code that it leads to.
static bool has_effect(const PtxFunction *function, const PtxInstruction *instruction) {
  if (instruction->opcode == PTX_OP_CALL)
    return !instruction->call->callee || instruction->call->callee->defined;
  if (instruction->opcode == PTX_OP_RET)
    return !function->is_kernel;
  return is_strong_write(instruction) ||
         (opcode_is_synchronization(instruction->opcode) &&
          !ptx_has_property(instruction->opcode, PTX_PROPERTY_MBARRIER_WAIT));
}

static SlotSet find_slot(const Taint *taint, const PtxValue *value) {
  for (unsigned i = 0; i < taint->slot_count; i++)
    if (taint->slots[i] == value->slot)
      return UINT64_C(1) << i;
  return 0;
}

static SlotSet add_results(Taint *taint, const PtxInstruction *instruction) {
  SlotSet results = 0;
  for (unsigned i = 0; i < instruction->written_count; i++) {
    const PtxValue *value = &instruction->values[i];
    if (ptx_is_register(value) && !find_slot(taint, value) &&
        taint->slot_count < G_N_ELEMENTS(taint->slots))
      taint->slots[taint->slot_count++] = value->slot;
    results |= find_slot(taint, value);
  }
  return results;
}

// Updates `*tainted` for the instruction. Returns false if all that follows it is dependent.
static bool visit_instruction(const PtxFunction *function, const PtxInstruction *instruction,
                              Taint *taint, SlotSet *tainted, Successors *successors) {
  bool has_tainted_guard = find_slot(taint, &instruction->guard) & *tainted;
  bool is_dependent = has_tainted_guard;
  for (unsigned i = instruction->written_count; i < instruction->value_count; i++)
    is_dependent |= (find_slot(taint, &instruction->values[i]) & *tainted) != 0;
  bool transfers_control = ptx_has_property(instruction->opcode, PTX_PROPERTY_TRANSFERS_CONTROL);
  if (transfers_control && has_tainted_guard)
    return false;
  bool passes_operands = transfers_control || ptx_is_collective(instruction->opcode);
  if (!(passes_operands ? has_tainted_guard : is_dependent)) {
    successors->has_independent_effect |= has_effect(function, instruction);
    successors->has_independent_exit |= is_exit(function, instruction);
  }
  if (is_dependent)
    *tainted |= add_results(taint, instruction);
  for (unsigned i = 0; !is_dependent && i < instruction->written_count; i++)
    *tainted &= ~find_slot(taint, &instruction->values[i]);
  return true;
}

// A forward dataflow analysis, whose meet is the intersection.
static void find_independent_successors(const Subject *subject, Successors *successors) {
  const PtxFunction *function = subject->function;
  g_autofree SlotSet *inputs = g_new(SlotSet, function->code_count);
  g_autofree bool *is_visited = g_new0(bool, function->code_count);
  g_autoptr(GArray) pending = g_array_new(false, false, sizeof(uint32_t));
  g_autoptr(GArray) next = g_array_new(false, false, sizeof(uint32_t));
  Taint taint = {};
  SlotSet tainted = add_results(&taint, subject->instruction);
  ptx_add_successors(next, function, (uint32_t)(subject->instruction - function->code));
  for (unsigned position = 0; !successors->has_independent_effect; position++) {
    for (unsigned i = 0; i < next->len; i++) {
      uint32_t index = g_array_index(next, uint32_t, i);
      if (index >= function->code_count || (is_visited[index] && !(inputs[index] & ~tainted)))
        continue;
      inputs[index] = is_visited[index] ? inputs[index] & tainted : tainted;
      is_visited[index] = true;
      g_array_append_val(pending, index);
    }
    if (position == pending->len)
      return;
    uint32_t index = g_array_index(pending, uint32_t, position);
    tainted = inputs[index];
    g_array_set_size(next, 0);
    if (visit_instruction(function, &function->code[index], &taint, &tainted, successors))
      ptx_add_successors(next, function, index);
  }
}

static bool is_tainted_value(const bool *is_tainted, const PtxValue *value) {
  return ptx_is_register(value) && is_tainted[value->slot];
}

// Marks the results of the instruction if one of its operands is marked. Returns whether any is new.
static bool propagate_taint(const PtxInstruction *instruction, bool is_source, bool *is_tainted) {
  bool is_dependent = is_source || is_tainted_value(is_tainted, &instruction->guard);
  bool has_changed = false;
  for (unsigned i = instruction->written_count; i < instruction->value_count; i++)
    is_dependent |= is_tainted_value(is_tainted, &instruction->values[i]);
  for (unsigned i = 0; is_dependent && i < instruction->written_count; i++) {
    const PtxValue *result = &instruction->values[i];
    if (ptx_is_register(result) && !is_tainted[result->slot])
      has_changed = is_tainted[result->slot] = true;
  }
  return has_changed;
}

// A flow-insensitive analysis of the registers that depend on the subject's result on some path.
static bool find_conditional_access(const Subject *subject, const bool *is_reachable) {
  const PtxFunction *function = subject->function;
  g_autofree bool *is_tainted = g_new0(bool, function->slot_count);
  for (bool has_changed = propagate_taint(subject->instruction, true, is_tainted); has_changed;) {
    has_changed = false;
    for (uint32_t i = 0; i < function->code_count; i++) {
      const PtxInstruction *at = &function->code[i];
      if (!is_reachable[i])
        continue;
      bool is_access = at->opcode == PTX_OP_ST || instruction_is_strong(at);
      if (((is_access || at->opcode == PTX_OP_FENCE) && is_tainted_value(is_tainted, &at->guard)) ||
          (is_access && is_tainted_value(is_tainted, ptx_get_address(at))))
        return true;
      has_changed |= propagate_taint(at, false, is_tainted);
    }
  }
  return false;
}

static void *find_successors(const Subject *subject) {
  const PtxFunction *function = subject->function;
  g_autofree bool *is_reachable = ptx_find_reachable(function, subject->instruction, nullptr);
  g_autofree bool *is_written = g_new0(bool, function->slot_count);
  g_autoptr(GPtrArray) writes = g_ptr_array_new();
  Successors summary = {};
  for (const PtxInstruction *at = function->code; at < function->code + function->code_count;
       at++) {
    summary.has_effect |= is_reachable[at - function->code] && has_effect(function, at);
    summary.has_barrier |= ptx_has_property(at->opcode, PTX_PROPERTY_BARRIER);
    if (!is_reachable[at - function->code] && at != subject->instruction)
      continue;
    bool leaves_function =
        ptx_has_property(at->opcode, PTX_PROPERTY_TRANSFERS_CONTROL) && has_effect(function, at);
    summary.has_sc_fence |= leaves_function || at->modifiers.semantics == PTX_SEM_SC;
    summary.has_unknown_write |= leaves_function;
    summary.has_acquire |= leaves_function || at->modifiers.semantics == PTX_SEM_SC ||
                           has_acquire(at->modifiers.semantics);
    for (unsigned i = 0; i < at->written_count; i++)
      is_written[at->values[i].slot] |= ptx_is_register(&at->values[i]);
    if (is_strong_write(at))
      g_ptr_array_add(writes, (void *)at);
  }
  Successors *successors = g_malloc(sizeof summary + writes->len * sizeof(void *));
  *successors = summary;
  for (unsigned i = 0; i < writes->len; i++) {
    successors->has_unknown_write |= is_written[ptx_get_address(writes->pdata[i])->slot];
    successors->writes[successors->write_count++] = writes->pdata[i];
  }
  find_independent_successors(subject, successors);
  successors->has_conditional_access =
      successors->has_independent_effect &&
      (subject->instruction->modifiers.operation == PTX_OPERATION_CAS ||
       find_conditional_access(subject, is_reachable));
  return successors;
}

bool thread_may_write(const Thread *thread, const uint8_t *bytes, unsigned size) {
  const Successors *successors = thread_get_successors(thread);
  thread->actor.machine->steps += 1 + successors->write_count / 2;
  for (unsigned i = 0; !successors->has_unknown_write && i < successors->write_count; i++) {
    const PtxInstruction *write = successors->writes[i];
    unsigned written_size = ptx_get_access_size(write);
    Location location;
    if (memory_find(&thread->actor, write->modifiers.space,
                    thread_read(thread, ptx_get_address(write)), written_size, &location) &&
        location_overlaps(location, written_size, bytes, size))
      return true;
  }
  return successors->has_unknown_write;
}

const Successors *thread_get_successors(const Thread *thread) {
  return module_analyze(thread->actor.cta->grid->shape->module, find_successors,
                        thread->actor.origin.instruction);
}
