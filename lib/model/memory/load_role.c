#include "model/memory/load_role.h"

#include "model/memory/slices.h"
#include "model/memory/static_aliases.h"
#include "model/memory/swap_guess.h"
#include "ptx/alias.h"
#include "ptx/flow.h"

enum { ATOM_EXPECTED_POSITION = 2 };

// The uses of one load, or of a call that returns its value.
typedef struct {
  Subject subject;
  const PtxUse *begin, *end;
} Uses;

static size_t get_index(const Subject *subject, const PtxInstruction *instruction) {
  return (size_t)(instruction - subject->function->code);
}

static bool reaches_any(const Subject *subject, const PtxInstruction *from,
                        const GPtrArray *targets, const bool *stops) {
  return ptx_flow_reaches_any(subject_get_flow(subject), from,
                              (const PtxInstruction *const *)targets->pdata, targets->len, stops);
}

static bool reaches(const Subject *subject, const PtxInstruction *from, const PtxInstruction *to,
                    const bool *stops) {
  return ptx_flow_reaches_any(subject_get_flow(subject), from, &to, 1, stops);
}

static bool has_per_thread_address(const Subject *subject, const PtxInstruction *access) {
  return get_address_contents(subject, access) & SLICE_THREAD_INDEX;
}

static bool is_control_use(const PtxUse *use) {
  PtxOpcode opcode = use->instruction->opcode;
  return opcode == PTX_OP_BRX ||
         (use->position == PTX_NO_POSITION && opcode != PTX_OP_CALL && opcode != PTX_OP_RET);
}

// An argument of printf or of an assertion is none, and neither is the length of a sleep.
static bool is_data_use(const PtxUse *use) {
  PtxOpcode opcode = use->instruction->opcode;
  return use->position != PTX_NO_POSITION && opcode != PTX_OP_BRX && opcode != PTX_OP_NANOSLEEP;
}

// Whether a data use can run after the load with none of `stops` between them.
static bool reaches_data_use(const Uses *uses, const bool *stops) {
  const Subject *subject = &uses->subject;
  g_autoptr(GPtrArray) sites = g_ptr_array_new();
  for (const PtxUse *use = uses->begin; use < uses->end; use++)
    if (is_data_use(use) && !stops[get_index(subject, use->site)])
      g_ptr_array_add(sites, (void *)use->site);
  return reaches_any(subject, subject->instruction, sites, stops);
}

static PtxAlias compare_with_load(const Subject *subject, const PtxInstruction *access) {
  return ptx_compare_addresses(subject->dataflow, subject->function, subject->instruction, access);
}

static bool is_guess(const Uses *uses) {
  const Subject *subject = &uses->subject;
  bool is_load = subject->instruction->opcode == PTX_OP_LD, has_swap = false;
  g_autofree bool *swaps = subject_create_flags(subject);
  for (const PtxUse *use = uses->begin; use < uses->end; use++) {
    if (!instruction_is_swap(use->instruction) || use->position != ATOM_EXPECTED_POSITION)
      continue;
    if (is_load && use->site == use->instruction &&
        compare_with_load(subject, use->site) == PTX_ALIAS_NO)
      continue;
    has_swap = swaps[get_index(subject, use->site)] = true;
  }
  return has_swap && !reaches_data_use(uses, swaps) && !guess_outlives_failed_swap(subject);
}

static bool is_volatile_store(const PtxInstruction *instruction) {
  return instruction->opcode == PTX_OP_ST && instruction->modifiers.semantics == PTX_SEM_VOLATILE;
}

static bool is_stored_as_volatile(const PtxUse *use) {
  return use->site == use->instruction && is_volatile_store(use->site) && use->position == 1;
}

static bool has_same_address(const PtxValue *a, const PtxValue *b) {
  return a->slot == b->slot && a->constant == b->constant;
}

static bool repeats_load(const PtxInstruction *source, const PtxInstruction *at) {
  if (at->opcode != source->opcode)
    return false;
  if (at->opcode == PTX_OP_CALL)
    return at->call->callee == source->call->callee;
  return at->modifiers.semantics != PTX_SEM_WEAK &&
         has_same_address(ptx_operand(at, 1), ptx_operand(source, 1));
}

static bool is_work(const Subject *subject, const PtxInstruction *at) {
  return at->opcode == PTX_OP_BARRIER_SYNC || is_memory_store(subject, at);
}

static void *find_work(const Subject *subject) {
  return subject_find_instructions(subject, is_work);
}

// Whether one of `candidates` repeats the load, and can run after `site` with no work between them.
// `reassignments` is the result of find_address_reassignments.
static bool reaches_reload(const Subject *subject, const PtxInstruction *site,
                           const GPtrArray *candidates, const bool *reassignments) {
  g_autoptr(GPtrArray) reloads = g_ptr_array_new();
  for (unsigned i = 0; i < candidates->len; i++)
    if (repeats_load(subject->instruction, candidates->pdata[i]))
      g_ptr_array_add(reloads, candidates->pdata[i]);
  const bool *work = subject_analyze_function(subject, find_work);
  g_autofree bool *stops = reassignments ? subject_create_flags(subject) : nullptr;
  for (uint32_t i = 0; stops && i < subject->function->code_count; i++)
    stops[i] = work[i] || reassignments[i];
  return reaches_any(subject, site, reloads, stops ? stops : work);
}

// Whether a branch on the value decides if its location is loaded again, with no work between.
static bool is_polled(const Uses *uses, const bool *reassignments) {
  const Subject *subject = &uses->subject;
  for (const PtxUse *use = uses->begin; use < uses->end; use++) {
    if (!is_control_use(use))
      continue;
    g_autoptr(GPtrArray) controlled =
        ptx_flow_list_controlled(subject_get_flow(subject), use->site);
    if (reaches_reload(subject, use->site, controlled, reassignments) &&
        reaches(subject, subject->instruction, use->site, reassignments))
      return true;
  }
  return false;
}

// Whether such a load follows a branch on the value, which need not decide it.
static bool is_reloaded(const Uses *uses, const bool *reassignments) {
  g_autoptr(GPtrArray) candidates = list_static_aliases(&uses->subject);
  for (const PtxUse *use = uses->begin; use < uses->end; use++)
    if (is_control_use(use) && reaches_reload(&uses->subject, use->site, candidates, reassignments))
      return true;
  return false;
}

// Whether a loop around the load uses each value as data, as one over the rows of a matrix does.
static bool is_used_in_each_iteration(const Uses *uses) {
  const Subject *subject = &uses->subject;
  for (const PtxUse *use = uses->begin; use < uses->end; use++)
    if (is_data_use(use) && use->site != subject->instruction &&
        reaches(subject, use->site, subject->instruction, nullptr))
      return true;
  return false;
}

// Whether the load is retried unless a fence and then another strong load validate it, as in a seqlock.
static bool is_optimistic(const Uses *uses, const bool *fences) {
  const Subject *subject = &uses->subject;
  const PtxFunction *function = subject->function;
  if (!reaches(subject, subject->instruction, subject->instruction, nullptr) ||
      is_used_in_each_iteration(uses))
    return false;
  g_autofree bool *unfenced = ptx_find_reachable(function, subject->instruction, fences);
  g_autofree bool *validations = subject_create_flags(subject);
  for (uint32_t i = 0; i < function->code_count; i++)
    validations[i] = !unfenced[i] && function->code[i].opcode == PTX_OP_LD &&
                     function->code[i].modifiers.semantics != PTX_SEM_WEAK;
  return !reaches_data_use(uses, validations);
}

// Whether the value is written back to its location, or decides whether a computed value replaces it.
static bool is_update(const Uses *uses, const bool *fences) {
  const Subject *subject = &uses->subject;
  bool decides_branch = false;
  for (const PtxUse *use = uses->begin; use < uses->end; use++) {
    decides_branch |= is_control_use(use);
    if (is_stored_as_volatile(use) && compare_with_load(subject, use->site) == PTX_ALIAS_YES)
      return true;
  }
  g_autoptr(GPtrArray) aliases = list_static_aliases(subject), stores = g_ptr_array_new();
  for (unsigned i = 0; decides_branch && i < aliases->len; i++)
    if (is_volatile_store(aliases->pdata[i]) &&
        (get_operand_contents(subject, aliases->pdata[i], 1) & SLICE_COMPUTATION))
      g_ptr_array_add(stores, aliases->pdata[i]);
  return reaches_any(subject, subject->instruction, stores, fences);
}

// Whether the value moves between volatile elements that threads index, as in a reduction.
static bool is_passed_between_threads(const Uses *uses) {
  for (const PtxUse *use = uses->begin; use < uses->end; use++)
    if (is_stored_as_volatile(use) && has_per_thread_address(&uses->subject, use->site))
      return has_per_thread_address(&uses->subject, uses->subject.instruction);
  return false;
}

// Whether all that happens to the value is that it is stored, which no protocol does with a flag.
static bool is_only_stored(const Uses *uses) {
  for (const PtxUse *use = uses->begin; use < uses->end; use++)
    if (use->instruction->opcode != PTX_OP_ST || use->position != 1)
      return false;
  return true;
}

// Whether a global value is only copied to a shared scalar, which is how a CTA comes to agree on a flag.
static bool is_broadcast(const Uses *uses) {
  for (const PtxUse *use = uses->begin; use < uses->end; use++)
    if (use->instruction->opcode != PTX_OP_ST ||
        ptx_operand(use->instruction, 0)->slot != PTX_SLOT_SHARED_BASE)
      return false;
  return uses->subject.instruction->modifiers.space == PTX_SPACE_GLOBAL;
}

// Whether the value decides if a barrier runs, so that all threads must see the same one.
static bool decides_barrier(const Uses *uses) {
  const PtxFlow *flow = subject_get_flow(&uses->subject);
  for (const PtxUse *use = uses->begin; use < uses->end; use++) {
    if (!is_control_use(use) || !ptx_flow_get_join(flow, use->site))
      continue;
    g_autoptr(GPtrArray) controlled = ptx_flow_list_controlled(flow, use->site);
    for (unsigned i = 0; i < controlled->len; i++)
      if (((const PtxInstruction *)controlled->pdata[i])->opcode == PTX_OP_BARRIER_SYNC)
        return true;
  }
  return false;
}

static bool is_barrier(const Subject *, const PtxInstruction *at) {
  return ptx_has_property(at->opcode, PTX_PROPERTY_BARRIER);
}

static void *find_barriers(const Subject *subject) {
  return subject_find_instructions(subject, is_barrier);
}

// Whether the load reads a location once, after the code that writes it and with no barrier between them.
// So it expects to see the writes of other threads, as one of a total or of a vote does.
static bool reads_back(const Uses *uses) {
  const Subject *subject = &uses->subject;
  bool is_data = false;
  for (const PtxUse *use = uses->begin; use < uses->end; use++)
    is_data |= is_data_use(use);
  g_autoptr(GPtrArray) aliases = list_static_aliases(subject);
  if (reaches_any(subject, subject->instruction, aliases, nullptr))
    return false;
  const bool *barriers = subject_analyze_function(subject, find_barriers);
  bool follows_write = false, follows_swap = false, has_other_load = false;
  for (unsigned i = 0; i < aliases->len && !follows_swap; i++) {
    const PtxInstruction *at = aliases->pdata[i];
    // A test after an atomic may only ask for a bound, which holds whatever other threads have added.
    bool precedes = (is_data || at->opcode == PTX_OP_ST) &&
                    (!follows_write || instruction_is_swap(at)) &&
                    reaches(subject, at, subject->instruction, barriers);
    has_other_load |= at->opcode == PTX_OP_LD && at != subject->instruction;
    follows_write |= precedes;
    follows_swap |= precedes && instruction_is_swap(at);
  }
  // Another load is a poll, unless it is the guess of a swap.
  return follows_swap || (follows_write && !has_other_load);
}

static bool returns_without_fence(const Subject *subject, const bool *fences) {
  const PtxFunction *function = subject->function;
  g_autofree bool *unfenced = ptx_find_reachable(function, subject->instruction, fences);
  for (uint32_t i = 0; i < function->code_count; i++)
    if (unfenced[i] && function->code[i].opcode == PTX_OP_RET)
      return true;
  return false;
}

static LoadRole classify_uses(const Uses *uses) {
  const PtxFunction *function = uses->subject.function;
  const PtxInstruction *source = uses->subject.instruction;
  bool is_load = source->opcode == PTX_OP_LD;
  if (is_guess(uses))
    return LOAD_ROLE_GUESS;
  if (is_load && source->modifiers.semantics == PTX_SEM_WEAK)
    return LOAD_ROLE_DATA;
  g_autofree bool *reassignments = find_address_reassignments(&uses->subject, source);
  if (is_polled(uses, reassignments))
    return LOAD_ROLE_SIGNAL;
  const bool *fences = get_fences(&uses->subject);
  bool is_unfenced = !is_followed_by_fence(&uses->subject) && !is_preceded_by_fence(&uses->subject);
  if (is_load && (is_update(uses, fences) || (is_unfenced && reads_back(uses))))
    return LOAD_ROLE_UPDATE;
  if (!is_used_in_each_iteration(uses) && is_reloaded(uses, reassignments))
    return LOAD_ROLE_SIGNAL;
  if (is_load && is_broadcast(uses))
    return is_unfenced ? LOAD_ROLE_UNFENCED_TEST : LOAD_ROLE_TEST;
  if (is_passed_between_threads(uses) || reaches_data_use(uses, fences) ||
      (is_only_stored(uses) && !is_optimistic(uses, fences)))
    return LOAD_ROLE_DATA;
  // A flag in shared memory with no fence is one location for all threads, which need not agree on it.
  if (is_load && is_unfenced && function->is_kernel &&
      source->modifiers.space == PTX_SPACE_SHARED &&
      (has_per_thread_address(&uses->subject, source) || decides_barrier(uses)))
    return LOAD_ROLE_DATA;
  LoadRole role = is_unfenced && function->is_kernel ? LOAD_ROLE_UNFENCED_TEST : LOAD_ROLE_TEST;
  for (const PtxUse *use = uses->begin; use < uses->end; use++) {
    bool is_returned = use->instruction->opcode == PTX_OP_RET;
    if (is_data_use(use) || (is_returned && !returns_without_fence(&uses->subject, fences)))
      return LOAD_ROLE_SIGNAL;
    role = is_returned ? LOAD_ROLE_RETURNED : role;
  }
  return role;
}

static void *analyze_role(const Subject *subject) {
  g_autoptr(GArray) found =
      ptx_dataflow_find_uses(subject->dataflow, subject->function, subject->instruction);
  LoadRole role = LOAD_ROLE_TEST;
  if (found->len) {
    const PtxUse *first = &g_array_index(found, PtxUse, 0);
    role = classify_uses(&(Uses){*subject, first, first + found->len});
  }
  return g_memdup2(&role, sizeof role);
}

LoadRole load_get_role(const ModelModule *module, const PtxInstruction *load) {
  return *(const LoadRole *)module_analyze(module, analyze_role, load);
}

LoadRole lanes_get_load_role(const Lanes *lanes) {
  const ModelModule *module = lanes->warp->cta->grid->shape->module;
  LoadRole role = load_get_role(module, lanes->instruction);
  for (const Frame *frame = lanes->frame; role == LOAD_ROLE_RETURNED; frame = frame->parent)
    role = frame->parent ? load_get_role(module, frame->call) : LOAD_ROLE_TEST;
  return role;
}
