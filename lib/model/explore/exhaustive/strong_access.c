#include "model/explore/exhaustive/strong_access.h"

#include "model/explore/exhaustive/conflicts.h"
#include "model/explore/exhaustive/fence_order.h"
#include "model/explore/exhaustive/loops.h"
#include "model/explore/exhaustive/probes.h"
#include "model/explore/exhaustive/promises.h"
#include "model/explore/exhaustive/symmetry.h"
#include "model/explore/exhaustive/wait_graph.h"
#include "model/state/trace.h"

#include <string.h>

void strong_access_clear_choices(StrongAccess *access) {
  for (unsigned i = 0; i < access->count; i++)
    read_clear(&access->choices[i].read);
}

static void clear_state(void *state) {
  strong_access_clear_choices(state);
}

static const AttachmentKind STRONG_ACCESS = {sizeof(StrongAccess), .clear = clear_state};

StrongAccess *execution_get_strong_access(Execution *execution) {
  return execution_get_state(execution, &STRONG_ACCESS);
}

uint64_t write_hash_value(const Write *write) {
  uint64_t words[MAX_FLAG_BYTES / sizeof(uint64_t)];
  memcpy(words, write->bytes, sizeof words);
  return scramble(scramble(words[0]) + words[1]) + write->mark;
}

// Makes the flag what the ordinary handler expects before a write that directly follows its latest.
static void prepare_flag(const StrongAccess *access, const Choice *choice) {
  Timeline *timeline = choice->element.timeline;
  Flag *flag = timeline->flag;
  Clocks *clocks = access->thread.actor.machine->clocks;
  uint32_t thread = access->thread.actor.origin.thread;
  Store store = flag->latest;
  store.channel = nullptr;
  if (access->reads)
    store_add_releases(&store, clocks, flag->latest.channel);
  else
    store.thread = thread;
  store_add_releases(&store, clocks, timeline_get_releases(timeline, thread, false));
  // Whoever has observed a position has observed the earlier ones in its clock slot.
  if (choice->promised)
    store.position = (Stamp){choice->promised->store.position.slot, 1};
  else if (!access->reads || choice->index != timeline_get_last_index(timeline))
    store.position = (Stamp){};
  store_clear(&flag->latest);
  flag->latest = store;
  flag->has_several_writers = false;
}

static void install_choice(Execution *execution, const StrongAccess *access, Choice *choice) {
  Timeline *timeline = choice->element.timeline;
  const Write *previous = timeline_get_write(timeline, choice->index);
  uint8_t written[MAX_FLAG_BYTES];
  choice->writes = strong_access_get_instruction(access)->opcode != PTX_OP_LD &&
                   element_compute_written(&choice->element, previous->bytes, written);
  if (choice->writes)
    conflicts_add_write(execution, &choice->element, &choice->read, access->reads,
                        choice->index == timeline_get_last_index(timeline));
  timeline_install_write(timeline, previous);
  if (choice->writes)
    prepare_flag(access, choice);
  // The handler observes only a write that is morally strong with the update.
  if (choice->read.counter.has_commuted)
    timeline->flag->latest.scope = PTX_SCOPE_NONE;
  unsigned later_count = timeline_get_last_index(timeline) - choice->index;
  execution->machine->loaded_stale_value |= access->reads && later_count;
}

static void trace_choice(Machine *machine, const StrongAccess *access, const Choice *choice) {
  const Timeline *timeline = choice->element.timeline;
  unsigned later_count = timeline_get_last_index(timeline) - choice->index;
  if (access->reads && timeline_is_speculative(timeline, choice->index))
    trace_note(machine, "it reads a write that executes later, and does not depend on it");
  else if (later_count && access->reads)
    trace_note(machine, "it misses %u later write(s), which are not ordered before it",
               later_count);
  else if (later_count && !choice->promised)
    trace_note(machine, "it precedes %u earlier write(s) in coherence order", later_count);
}

static void fulfill_promise(Execution *execution, const Choice *choice, Dependency dependency) {
  const Timeline *timeline = choice->element.timeline;
  Write *write = choice->promised;
  if (!dependency_resolve(execution->machine, write->dependency, dependency))
    execution_discard(execution, EXECUTION_INVALID);
  write->is_promised = false;
  write->was_promised = true;
  // The updates that have read it become readable with it.
  write->time = execution->admission_count;
  for (unsigned i = timeline_find_index(timeline, write) + 1;
       i < timeline->writes->len && timeline_get_write(timeline, i)->is_update; i++)
    timeline_get_write(timeline, i)->time = write->time;
}

static const Write *record_write(Execution *execution, const StrongAccess *access,
                                 const Choice *choice, Dependency dependency) {
  Timeline *timeline = choice->element.timeline;
  const Thread *thread = &access->thread;
  PtxSemantics semantics = strong_access_get_instruction(access)->modifiers.semantics;
  Write *write = choice->promised;
  if (write) {
    fulfill_promise(execution, choice, dependency);
  } else {
    WriteId id = timeline_identify_write(timeline, thread->actor.origin);
    write = timeline_insert_write(execution, timeline, choice->index);
    write->id = id;
    write->dependency = dependency;
  }
  timeline_capture_write(timeline, write);
  write->is_update = access->reads;
  write->has_commuted = choice->read.counter.has_commuted;
  write->release_time = has_release(semantics) ? write->time : access->progress->release_time;
  for (unsigned i = 1; i < timeline->writes->len; i++)
    if (timeline_get_write(timeline, i)->id.thread == write->id.thread)
      write->release_time = MAX(write->release_time, timeline_get_write(timeline, i)->release_time);
  wait_graph_add_writer(execution, thread, timeline);
  execution_wake(execution, timeline);
  execution_wake(execution, access);
  return write;
}

// An acquire operation ends an acquire pattern with each earlier read of its location.
static void observe_reads(const StrongAccess *access, const Timeline *timeline) {
  const Thread *thread = &access->thread;
  PtxSemantics semantics = strong_access_get_instruction(access)->modifiers.semantics;
  for (unsigned i = has_acquire(semantics) ? 0 : timeline->reads->len - 1; i < timeline->reads->len;
       i++) {
    const Read *read = &g_array_index(timeline->reads, Read, i);
    if (read->origin.thread != thread->actor.origin.thread ||
        read->origin.instruction->opcode == PTX_OP_RED || read->counter.has_commuted)
      continue;
    Synchronizer reader = {thread->warp, 1U << thread->lane, semantics,
                           MIN(read->scope, access->access.scope)};
    // One order of blind updates stands for all, so none is ordered after the write that it reads.
    if (read->is_blind)
      timeline_read_releases(timeline, read->source, &reader);
    else
      timeline_observe_write(timeline, read->source, &reader);
  }
}

static void record_read(Execution *execution, const StrongAccess *access, Choice *choice) {
  Timeline *timeline = choice->element.timeline;
  Read *read = &choice->read;
  read->stamp = access->stamp;
  read->gate = execution->gate;
  read->scope = access->access.scope;
  read->is_blind = choice->element.is_blind;
  g_array_append_vals(timeline->reads, read, 1);
  read->counter.continuation = nullptr;
  observe_reads(access, timeline);
  if (has_acquire(strong_access_get_instruction(access)->modifiers.semantics))
    promises_finish_acquire(execution, &access->thread, timeline);
}

// Returns what the value that it has read depends on.
static Dependency finish_choice(Execution *execution, const StrongAccess *access, Choice *choice) {
  Timeline *timeline = choice->element.timeline;
  const Write *source = timeline_get_write(timeline, choice->index), *written = nullptr;
  Machine *machine = execution->machine;
  bool has_commuted = choice->read.counter.has_commuted;
  Dependency result = access->dependency;
  if (access->reads)
    result = dependency_create(machine, result, has_commuted ? 0 : source->dependency);
  trace_choice(machine, access, choice);
  if (choice->writes)
    written = record_write(execution, access, choice,
                           has_commuted ? dependency_create(machine, result, source->dependency)
                                        : result);
  timeline_install_latest(timeline);
  if (execution->is_probe)
    probes_record_access(execution, &choice->element, written);
  choice->read.source = source;
  choice->read.written = written;
  choice->read.result = result;
  if (access->reads)
    record_read(execution, access, choice);
  symmetry_add_access(&access->thread, written || access->is_vector ? nullptr : source);
  // A compare-and-swap that fails starts a release pattern too, and releases what it has acquired.
  const Thread *thread = &access->thread;
  PtxSemantics semantics = strong_access_get_instruction(access)->modifiers.semantics;
  if (execution->controller.weakens_sc_fences && !execution->is_probe)
    fence_order_add_access(execution, thread, access->stamp, timeline, written ? written : source,
                           written != nullptr);
  if (has_release(semantics))
    channel_write(
        timeline_get_releases(timeline, thread->actor.origin.thread, true),
        &(Synchronizer){thread->warp, 1U << thread->lane, semantics, access->access.scope});
  return result;
}

static void settle_promise(Execution *execution, const StrongAccess *access, const Choice *choice) {
  if (!execution_is_over(execution))
    promises_settle_reads(execution, &choice->element);
  // An access that is ordered after the write only by having observed it has executed too early.
  if (!execution_is_over(execution) &&
      execution->machine->report->error_count != access->error_count) {
    execution_note_gap(execution, GAP_LOAD_BUFFERING);
    execution_discard(execution, EXECUTION_INVALID);
  }
}

static void finish_access(Execution *execution) {
  StrongAccess *access = execution_get_strong_access(execution);
  const Thread *thread = &access->thread;
  Dependency results = 0;
  uint64_t value = 0;
  bool has_effect = !access->state, is_latest = true;
  for (Choice *choice = access->choices; choice < access->choices + access->count; choice++) {
    const Timeline *timeline = choice->element.timeline;
    const Write *source = timeline_get_write(timeline, choice->index);
    value = (choice == access->choices ? 0 : scramble(value)) + write_hash_value(source);
    is_latest &= choice->index == timeline_get_last_index(timeline);
    has_effect |= memcmp(source->bytes, timeline->location.bytes, timeline->size) != 0;
    Dependency result = finish_choice(execution, access, choice);
    results = results ? dependency_create(execution->machine, results, result) : result;
    if (choice->writes && choice->promised)
      settle_promise(execution, access, choice);
  }
  // A read that races with a weak store could have missed it, and so have led to a promised write.
  if (access->reads && execution->unsettled_count && !execution->is_probe &&
      execution->machine->report->error_count != access->error_count)
    execution_note_gap(execution, GAP_LOAD_BUFFERING);
  if (access->state)
    dependency_set_results(thread, results);
  if (has_effect)
    warp_get_activity(thread->warp)->with_effect |= 1U << thread->lane;
  else
    loop_record_read(execution, thread, access->state, value, is_latest);
  thread_end_read(thread);
}

void strong_access_begin(Execution *execution, StrongAccess *access) {
  const Thread *thread = &access->thread;
  access->stamp = actor_get_stamp(&thread->actor);
  access->dependency = dependency_of_instruction(thread);
  access->error_count = execution->machine->report->error_count;
  for (unsigned i = 0; i < access->count; i++)
    install_choice(execution, access, &access->choices[i]);
  execution->finish = finish_access;
}
