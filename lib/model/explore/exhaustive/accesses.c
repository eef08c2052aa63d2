#include "model/explore/exhaustive/accesses.h"

#include "model/explore/exhaustive/conflicts.h"
#include "model/explore/exhaustive/counters.h"
#include "model/explore/exhaustive/lookahead.h"
#include "model/explore/exhaustive/loops.h"
#include "model/explore/exhaustive/probes.h"
#include "model/explore/exhaustive/promises.h"
#include "model/explore/exhaustive/strong_access.h"
#include "model/explore/exhaustive/successors.h"
#include "model/explore/exhaustive/symmetry.h"
#include "model/explore/exhaustive/wait_graph.h"
#include "model/instructions/access/load_store.h"
#include "model/memory/access.h"
#include "model/memory/shadow.h"
#include "model/memory/strong.h"

#include <string.h>

static bool find_location(const Thread *thread, Location *location) {
  const PtxInstruction *instruction = thread->actor.origin.instruction;
  unsigned size = ptx_get_access_size(instruction);
  uint64_t address = thread_read_operand(thread, ptx_get_address_position(instruction));
  return access_is_supported_size(size) && address % size == 0 &&
         memory_find(&thread->actor, instruction->modifiers.space, address, size, location) &&
         location_is_writable(*location);
}

bool accesses_is_strong(const Lanes *lanes) {
  Thread thread = lanes_get_first_thread(lanes);
  Location location;
  return find_location(&thread, &location);
}

static bool is_known_to_spin(const Execution *execution, const StrongAccess *access,
                             unsigned index) {
  const Timeline *timeline = access->choices->element.timeline;
  if (!access->state || access->is_vector)
    return false;
  return (access->failing_writes &&
          access->failing_writes >> (timeline_get_last_index(timeline) - index) & 1) ||
         loop_is_known_to_spin(execution, access->state,
                               write_hash_value(timeline_get_write(timeline, index)));
}

// Whether atomicity, and a promise that is due, allow the element to read or to follow `index`.
static bool fits_after(const StrongAccess *access, const Choice *choice, unsigned index) {
  const Timeline *timeline = choice->element.timeline;
  uint8_t written[MAX_FLAG_BYTES] = {};
  if (strong_access_get_instruction(access)->opcode == PTX_OP_LD)
    return true;
  bool has_room = timeline_has_room_after(timeline, index);
  if (!choice->promised &&
      (has_room || strong_access_get_instruction(access)->modifiers.operation != PTX_OPERATION_CAS))
    return has_room;
  if (!element_compute_written(&choice->element, timeline_get_write(timeline, index)->bytes,
                               written))
    return true;
  return choice->promised && timeline_find_index(timeline, choice->promised) == index + 1 &&
         memcmp(written, choice->promised->bytes, sizeof written) == 0;
}

// Kernels pack a flag beside its data, so a volatile vector load sees all of a vector store or none.
static bool tears_volatile_vector(const StrongAccess *access, const Choice *choice,
                                  unsigned index) {
  const Choice *first = access->choices;
  const Timeline *timeline = choice->element.timeline, *other = first->element.timeline;
  if (choice == first || strong_access_get_instruction(access)->opcode != PTX_OP_LD ||
      strong_access_get_instruction(access)->modifiers.semantics != PTX_SEM_VOLATILE)
    return false;
  for (unsigned i = 1; i < timeline->writes->len; i++)
    for (unsigned j = 1; j < other->writes->len; j++)
      if (timeline_get_write(timeline, i)->time == timeline_get_write(other, j)->time &&
          (i <= index) != (j <= first->index))
        return true;
  return false;
}

static bool is_option(const Execution *execution, const StrongAccess *access, const Choice *choice,
                      unsigned index) {
  const Timeline *timeline = choice->element.timeline;
  const Write *write = timeline_get_write(timeline, index);
  if (access->reads &&
      ((!access->is_vector && write->time <= access->progress->declined_time) ||
       (execution->unsettled_count && timeline_is_speculative(timeline, index)) ||
       is_known_to_spin(execution, access, index) || tears_volatile_vector(access, choice, index)))
    return false;
  return fits_after(access, choice, index);
}

static bool is_dominated(const Execution *execution, const StrongAccess *access,
                         const Choice *choice, unsigned index) {
  return choice->read.counter.continuation && index > choice->lower_bound &&
         counters_is_dominated(choice->element.timeline, &choice->read, index) &&
         is_option(execution, access, choice, index - 1);
}

// Option n stands for the nth write from the last. Returns 1 + the highest that is possible.
static unsigned count_options(const Execution *execution, const StrongAccess *access,
                              const Choice *choice) {
  unsigned end = choice->element.timeline->writes->len, index = choice->lower_bound;
  while (index < end && !is_option(execution, access, choice, index))
    index++;
  return end - index;
}

// Returns false if no option is left.
static bool choose_write(Execution *execution, const StrongAccess *access, Choice *choice) {
  Path *path = execution->path;
  unsigned last = timeline_get_last_index(choice->element.timeline);
  NodeIndex node_index = path_enter_node(path, 0);
  Node *node = path_get_node(path, node_index);
  if (path_is_leaf(path, node_index) && !path->is_replay) {
    bool is_new = !node->option_count;
    node->option_count = count_options(execution, access, choice);
    while (node->choice < node->option_count &&
           (!is_option(execution, access, choice, last - node->choice) ||
            is_dominated(execution, access, choice, last - node->choice)))
      node->choice++;
    if (is_new)
      node->first_choice = MIN(node->choice, node->option_count - 1);
    if (node->choice >= node->option_count)
      return false;
  }
  choice->index = last - path_take_choice(path, node_index, last - choice->lower_bound + 1);
  return !path->is_replay || is_option(execution, access, choice, choice->index);
}

// A failed iteration is left out of the execution, but it may race.
static void check_failed_iteration(const Execution *execution, const StrongAccess *access) {
  const Choice *choice = access->choices;
  const Timeline *timeline = choice->element.timeline;
  bool has_failed = false;
  for (unsigned i = choice->lower_bound; i < timeline->writes->len; i++)
    has_failed |= is_known_to_spin(execution, access, i);
  if (path_record_value(execution->path, has_failed))
    memory_access(&access->thread.actor, choice->element.start, &access->access);
}

// Atomicity does not keep an atom from preceding a write that is not morally strong with it, such as the
// weak store that began the timeline. So it races with that write unless it is ordered after it already,
// whatever it would acquire from the writes after `lower_bound`.
static void check_atom_before_acquire(const StrongAccess *access, const Choice *choice) {
  const Timeline *timeline = choice->element.timeline;
  const Thread *thread = &access->thread;
  Synchronizer reader = {thread->warp, 1U << thread->lane, PTX_SEM_RELAXED, access->access.scope};
  if (strong_access_get_instruction(access)->opcode != PTX_OP_ATOM ||
      choice->lower_bound == timeline_get_last_index(timeline))
    return;
  // It can't precede these writes, so the ordinary handler checks them after the acquire.
  for (unsigned i = 1; i <= choice->lower_bound; i++)
    if (!store_is_morally_strong(&timeline_get_write(timeline, i)->store, &reader))
      return;
  Access read = access->access;
  read.size = timeline->size;
  shadow_check_read(&thread->actor, location_plus(choice->element.start, choice->element.offset),
                    &read);
}

// Returns the sleeper that the thread is symmetric to, or nullptr.
static const Sleeper *find_leader(const Execution *execution, const StrongAccess *access) {
  uint64_t key = access->choices->read.symmetry_key;
  for (unsigned i = 0; key && i < execution->sleepers->len; i++) {
    const Sleeper *sleeper = &g_array_index(execution->sleepers, Sleeper, i);
    if (sleeper->object != access->choices->element.timeline)
      continue;
    Thread other = sleeper_get_thread(execution, sleeper);
    if (thread_get_progress(&other)->symmetry_key == key)
      return sleeper;
  }
  return nullptr;
}

static void prepare_new_gate(Execution *execution, const StrongAccess *access, NodeIndex index) {
  const ThreadProgress *progress = access->progress;
  Timeline *timeline = access->choices->element.timeline;
  const Write *last = timeline_get_write(timeline, timeline_get_last_index(timeline));
  Node *gate = path_get_node(execution->path, index);
  if (progress->timeline && path_get_node(execution->path, progress->gate)->is_spinning &&
      last->time <= progress->declined_time)
    loop_mark_spinning(execution, index);
  if (is_known_to_spin(execution, access, timeline_get_last_index(timeline)))
    loop_mark_spinning(execution, index);
  for (const Choice *choice = access->choices; choice < access->choices + access->count; choice++)
    conflicts_add_gate(execution, &choice->element, &choice->read, choice->lower_bound,
                       progress->timeline != nullptr);
  const Sleeper *leader = find_leader(execution, access);
  gate->is_spinning |= leader && leader->is_spinning;
  if (leader || !count_options(execution, access, access->choices) ||
      (progress->timeline && !path_get_node(execution->path, progress->gate)->has_conflict &&
       counters_is_premature(timeline, &access->choices->read, progress->declined_time)))
    gate->choice = gate->first_choice = 1;
}

static void predict_failing_writes(Execution *execution, StrongAccess *access, const Lanes *lane) {
  const Choice *choice = access->choices;
  ThreadProgress *progress = access->progress;
  if (lane->instruction->opcode != PTX_OP_LD || access->is_vector)
    return;
  access->failing_writes =
      lookahead_find_failing_writes(lane, choice->element.timeline, choice->lower_bound);
  // A new value has shown that a read which was left out is no mere repetition.
  if (progress->timeline && progress->had_failing_write && !access->failing_writes)
    execution_note_gap(execution, GAP_STATEFUL_WAIT);
  progress->had_failing_write = access->failing_writes != 0;
}

// Returns whether the thread is to read now.
static bool pass_read_gate(Execution *execution, StrongAccess *access, const Lanes *lane) {
  ThreadProgress *progress = access->progress;
  Timeline *timeline = access->choices->element.timeline;
  for (unsigned i = 0; i < access->count; i++)
    conflicts_add_read(execution, &access->choices[i].element, &access->choices[i].read,
                       access->is_vector ? 0 : progress->declined_time);
  check_failed_iteration(execution, access);
  for (unsigned i = 0; !execution->is_probe && i < access->count; i++)
    check_atom_before_acquire(access, &access->choices[i]);
  bool is_new = execution->path->depth == execution->path->nodes->len;
  NodeIndex gate = execution_enter_gate(execution);
  for (unsigned i = 0; i < access->count; i++)
    probes_record_gate(execution, &access->thread, access->choices[i].element.timeline);
  if (is_new)
    prepare_new_gate(execution, access, gate);
  if (path_take_choice(execution->path, gate, 2) == 0)
    return true;
  for (unsigned i = 0; access->is_vector && i < access->count; i++)
    timeline_add_vector_reader(access->choices[i].element.timeline,
                               access->thread.actor.origin.thread);
  if (!progress->timeline)
    progress->first_gate = gate;
  progress->symmetry_key = access->choices->read.symmetry_key;
  progress->is_at_vector = access->is_vector;
  progress->timeline = timeline;
  progress->gate = gate;
  progress->declined_time = execution->admission_count;
  execution_sleep(execution, lane, access->is_vector ? SLEEP_VECTOR : SLEEP_READ,
                  access->is_vector ? (const void *)access : timeline,
                  path_get_node(execution->path, gate)->is_spinning);
  return false;
}

static bool has_failed_too_often(const StrongAccess *access) {
  const Timeline *timeline = access->choices->element.timeline;
  const Write *source = timeline_get_write(timeline, access->choices->index);
  Origin origin = access->thread.actor.origin;
  unsigned count = 0;
  for (unsigned i = 0; i < timeline->reads->len; i++) {
    const Read *read = &g_array_index(timeline->reads, Read, i);
    count += read->origin.thread == origin.thread &&
             read->origin.instruction == origin.instruction &&
             memcmp(read->source->bytes, source->bytes, sizeof source->bytes) == 0;
  }
  return access->state && count >= MAX_FAILED_ITERATIONS;
}

// Returns false if the thread sleeps, or the execution is over.
static bool choose_writes(Execution *execution, StrongAccess *access, const Lanes *lane) {
  Choice *first = access->choices;
  if (access->progress->forced_write) {
    execution->gate = NO_NODE;
    first->index = timeline_find_index(first->element.timeline, access->progress->forced_write);
    promises_add_read(execution, &first->element, access->progress->forced_write);
    if (!fits_after(access, first, first->index))
      execution_discard(execution, EXECUTION_INVALID);
    return !execution_is_over(execution);
  }
  predict_failing_writes(execution, access, lane);
  if (access->reads && !pass_read_gate(execution, access, lane))
    return false;
  for (Choice *choice = first; choice < first + access->count; choice++) {
    if (!choose_write(execution, access, choice)) {
      execution_discard(execution, EXECUTION_REDUNDANT);
      return false;
    }
  }
  if (!has_failed_too_often(access))
    return true;
  execution_note_gap(execution, GAP_STATEFUL_WAIT);
  loop_mark_spinning(execution, execution->gate);
  execution_discard(execution, EXECUTION_REDUNDANT);
  return false;
}

// An atom whose result is unused still takes part in acquire patterns, which depend on its position.
static bool may_acquire_latest(const Thread *thread, const Timeline *timeline) {
  return thread->actor.origin.instruction->opcode == PTX_OP_ATOM &&
         timeline_get_write(timeline, timeline_get_last_index(timeline))->store.channel &&
         thread_get_successors(thread)->has_acquire;
}

static void describe_read(Execution *execution, const StrongAccess *access, Choice *choice) {
  const Thread *thread = &access->thread;
  choice->read.origin = thread->actor.origin;
  choice->read.symmetry_key =
      access->is_vector || choice->element.is_blind ? 0 : symmetry_get_key(execution, thread);
  if (!execution->exploration->has_counters)
    return;
  counters_describe_read(execution, &choice->element, &choice->read);
  choice->read.counter.has_slept = access->progress->timeline != nullptr;
  // Counters take over all that the reduction of blind updates does for a scalar.
  choice->element.is_blind &= !choice->read.counter.is_update;
}

static void describe_choices(Execution *execution, StrongAccess *access) {
  const Thread *thread = &access->thread;
  const PtxInstruction *instruction = strong_access_get_instruction(access);
  bool is_update = access->reads && instruction->opcode != PTX_OP_LD;
  // The read that a probe has left out may see each intermediate value.
  bool is_blind = is_update && !execution->is_probe &&
                  access_is_blind_reduction(thread->frame->code, instruction);
  unsigned size = access->access.element_bytes;
  bool is_volatile_load = access->reads && instruction->modifiers.semantics == PTX_SEM_VOLATILE;
  Lanes lane = thread_get_lanes(thread);
  Location start;
  find_location(thread, &start);
  for (unsigned i = 0; i < access->count; i++) {
    Timeline *timeline = timeline_get(execution, location_plus(start, (uint64_t)i * size), size);
    for (unsigned j = 1; is_volatile_load && j < timeline->writes->len; j++)
      if (!timeline_get_write(timeline, j)->is_promised)
        strong_apply_assumptions(&lane, &timeline_get_write(timeline, j)->store);
    access->choices[i] = (Choice){
        {thread, timeline, start, i * size, is_blind && !may_acquire_latest(thread, timeline)},
        location_is_reserved(start) ? timeline_get_last_index(timeline)
                                    : timeline_find_lower_bound(timeline, thread),
        .promised = execution->unsettled_count ? promises_find_due(timeline, thread) : nullptr};
    if (access->reads)
      describe_read(execution, access, &access->choices[i]);
  }
  if (location_is_reserved(start))
    execution_note_gap(execution, GAP_TOLERATED_RACE);
}

static bool breaks_promised_value(const Choice *choice) {
  const Timeline *timeline = choice->element.timeline;
  uint8_t written[MAX_FLAG_BYTES] = {};
  if (!choice->promised)
    return false;
  const Write *previous =
      timeline_get_write(timeline, timeline_find_index(timeline, choice->promised) - 1);
  return element_compute_written(&choice->element, previous->bytes, written) &&
         memcmp(written, choice->promised->bytes, sizeof written) != 0;
}

LaneMask accesses_admit(Execution *execution, const Lanes *lane) {
  const PtxInstruction *instruction = lane->instruction;
  StrongAccess *access = execution_get_strong_access(execution);
  Thread *thread = &access->thread;
  if (execution->is_probe && probes_is_finished(execution)) {
    execution_discard(execution, EXECUTION_INVALID);
    return 0;
  }
  strong_access_clear_choices(access);
  *thread = lanes_get_first_thread(lane);
  access->progress = thread_get_progress(thread);
  access->access = access_describe(instruction, ACCESS_READ);
  access->count = (unsigned)access->access.size / access->access.element_bytes;
  access->reads = instruction->opcode != PTX_OP_ST;
  access->is_vector = access->count > 1;
  access->state = access->failing_writes = 0;
  describe_choices(execution, access);
  for (unsigned i = 0; access->reads && i < access->count; i++)
    wait_graph_add_reader(execution, thread, access->choices[i].element.timeline);
  if (execution->is_probe && access->reads && instruction->opcode != PTX_OP_LD &&
      !access->is_vector && probes_skip_update(execution, &access->choices->element))
    return 0;
  if (access->reads && instruction->opcode != PTX_OP_RED &&
      (instruction->opcode == PTX_OP_LD ||
       !access_is_blind_reduction(thread->frame->code, instruction))) {
    uint64_t states[WARP_SIZE];
    lanes_hash_states(lane, states);
    access->state = scramble(states[thread->lane]) | 1;
    if (loop_discard_repetition(execution, thread, access->state))
      return 0;
  }
  for (unsigned i = 0; has_acquire(instruction->modifiers.semantics) && i < access->count; i++)
    if (promises_delay_acquire(execution, thread, access->choices[i].element.timeline))
      return execution_sleep(execution, lane, SLEEP_ACQUIRE, &execution->unsettled_count, false);
  // A weak load in a race could also have read the value that keeps the promise.
  if (execution->machine->report->outcome == OUTCOME_RACE && !execution->is_probe &&
      breaks_promised_value(access->choices))
    execution_note_gap(execution, GAP_LOAD_BUFFERING);
  if (execution_is_over(execution) || !choose_writes(execution, access, lane))
    return 0;
  strong_access_begin(execution, access);
  return lane->mask;
}
