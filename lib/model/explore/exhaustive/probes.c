#include "model/explore/exhaustive/probes.h"

#include "model/explore/exhaustive/progress.h"
#include "model/explore/exhaustive/successors.h"
#include "model/explore/exhaustive/wait_graph.h"
#include "model/instructions/access/load_store.h"
#include "model/memory/access.h"
#include "model/state/operands.h"

#include <string.h>

// A cycle with only one signal that does not synchronize has a wait before its own arrival in causality
// order.
enum { MIN_CYCLE_SIGNALS = 2 };

// A read that slept at a stall, and has not executed since.
typedef struct {
  NodeIndex stall;
  uint32_t thread;
  const Timeline *timeline;
  Stamp stamp;
  bool is_skipped;
} PendingRead;

// A phase that a sleeper waited for at a stall, or a cluster barrier with a relaxed arrival.
typedef struct {
  NodeIndex stall;
  const void *object;
  bool has_ended;
  bool is_fixed; // it has a change that can't be promised
  bool has_relaxed_wait, is_weak;
} PendingPhase;

typedef struct {
  Future future;
  NodeIndex stall;    // of the innermost probe
  const void *object; // of the phase that it has changed, or nullptr
  bool releases;
} Signal;

typedef struct {
  NodeIndex stall;
  const void *object; // that its sleeper waited for; nullptr if that could be promised to it
  Stamp stamp;        // of the sleeper
} Probe;

// Of a read, or of a fence.sc if it has no timeline.
typedef struct {
  NodeIndex node;
  uint32_t thread;
  const Timeline *timeline;
  Stamp stamp;
} Gate;

typedef struct {
  Dependency result;
  NodeIndex node; // whose second option is to execute it; NO_NODE for a probed sleeper
} SkippedRead;

typedef struct {
  GArray *skipped_reads, *gates, *probes, *reads, *phases, *signals; // of the types above
  NodeIndex first_gate;    // at which a probed sleeper began to sleep
  GArray *skipped_origins; // of Origin: the strong writes that may be missing
} Probes;

static void clear_probes(void *state) {
  Probes *all = state;
  g_array_unref(all->skipped_reads);
  g_array_unref(all->gates);
  g_array_unref(all->probes);
  g_array_unref(all->reads);
  g_array_unref(all->phases);
  g_array_unref(all->signals);
  g_array_unref(all->skipped_origins);
}

static Probes *get_probes(const Execution *execution) {
  static const AttachmentKind kind = {sizeof(Probes), .clear = clear_probes};
  Probes *all = execution_get_state(execution, &kind);
  if (!all->probes)
    *all = (Probes){g_array_new(false, false, sizeof(SkippedRead)),
                    g_array_new(false, false, sizeof(Gate)),
                    g_array_new(false, false, sizeof(Probe)),
                    g_array_new(false, false, sizeof(PendingRead)),
                    g_array_new(false, false, sizeof(PendingPhase)),
                    g_array_new(false, false, sizeof(Signal)),
                    NO_NODE,
                    g_array_new(false, false, sizeof(Origin))};
  return all;
}

static const Sleeper *get_sleeper(const Execution *execution, unsigned index) {
  return &g_array_index(execution->sleepers, Sleeper, index);
}

void probes_record_gate(Execution *execution, const Thread *thread, const Timeline *timeline) {
  if (execution->sleepers->len || execution->is_probe)
    g_array_append_val(get_probes(execution)->gates,
                       ((Gate){execution->gate, thread->actor.origin.thread, timeline,
                               actor_get_stamp(&thread->actor)}));
}

static bool has_independent_successor(const Execution *execution, const Sleeper *sleeper,
                                      bool has_others) {
  if (sleeper->kind == SLEEP_OTHER || sleeper->kind == SLEEP_UNKNOWN)
    return false;
  Thread thread = sleeper_get_thread(execution, sleeper);
  const Successors *successors = thread_get_successors(&thread);
  return successors->has_independent_effect || (successors->has_independent_exit && has_others);
}

static NodeIndex get_first_gate(const Execution *execution, const Sleeper *sleeper) {
  Thread thread = sleeper_get_thread(execution, sleeper);
  return sleeper_is_at_read(sleeper) ? thread_get_progress(&thread)->first_gate : 0;
}

// Flags the nodes that may lead to what the probes look for: a write for an earlier stall, or a conflict
// with a gate from `first_gate` on that has no second option yet.
static void find_needed_nodes(const WaitGraph *graph, NodeIndex first_gate, bool *is_needed) {
  const Probes *all = get_probes(graph->execution);
  bool needs_all = all->phases->len != 0;
  for (unsigned i = 0; i < all->reads->len; i++) {
    const PendingRead *read = &g_array_index(all->reads, PendingRead, i);
    needs_all |= !read->timeline;
    if (!needs_all)
      wait_graph_add_writers(graph, read->timeline, read->thread, is_needed);
  }
  for (unsigned i = 0; i < all->gates->len && !needs_all; i++) {
    const Gate *gate = &g_array_index(all->gates, Gate, i);
    if (gate->node >= first_gate &&
        path_get_node(graph->execution->path, gate->node)->option_count < 2 &&
        !(gate->timeline && wait_graph_is_sink(graph->execution, gate->timeline)))
      wait_graph_add_writers(graph, gate->timeline, gate->thread, is_needed);
  }
  if (needs_all)
    memset(is_needed, true, graph->node_count);
  wait_graph_add_awaited(graph, is_needed);
}

// Whether the enclosing probe's stall has probed the thread first, and the thread has slept since.
static bool is_probed_earlier(const Execution *execution, const Sleeper *sleeper) {
  const GArray *probes = get_probes(execution)->probes;
  if (!probes->len || !sleeper_is_at_read(sleeper))
    return false;
  NodeIndex stall = g_array_index(probes, Probe, probes->len - 1).stall;
  const Node *node = path_get_node(execution->path, stall);
  uint32_t thread = sleeper_get_thread(execution, sleeper).actor.origin.thread;
  for (unsigned i = 0; i + 1 < node->choice && get_first_gate(execution, sleeper) < stall; i++)
    if (g_array_index(node->probed_threads, uint32_t, i) == thread)
      return true;
  return false;
}

bool probes_is_finished(const Execution *execution) {
  const Probes *all = get_probes(execution);
  for (unsigned i = 0; i < all->reads->len; i++) {
    const PendingRead *read = &g_array_index(all->reads, PendingRead, i);
    if (!read->timeline ||
        wait_graph_has_concurrent_writer(execution, read->timeline, read->thread, read->stamp))
      return false;
  }
  for (unsigned i = 0; i < all->gates->len; i++) {
    const Gate *gate = &g_array_index(all->gates, Gate, i);
    if (gate->node >= all->first_gate &&
        path_get_node(execution->path, gate->node)->option_count < 2 &&
        wait_graph_has_concurrent_writer(execution, gate->timeline, gate->thread, gate->stamp))
      return false;
  }
  // A signal counts only once the probed sleeper is woken.
  for (unsigned i = 0; i < all->probes->len; i++)
    if (g_array_index(all->probes, Probe, i).object && all->phases->len)
      return false;
  return true;
}

bool probes_is_dead_end(Execution *execution) {
  if (!execution->is_probe)
    return wait_graph_has_starved_read(execution);
  if (probes_is_finished(execution))
    return true;
  g_auto(WaitGraph) graph = wait_graph_create(execution);
  g_autofree bool *is_needed = g_new0(bool, graph.node_count);
  find_needed_nodes(&graph, get_probes(execution)->first_gate, is_needed);
  return !memchr(is_needed, true, graph.node_count);
}

static bool is_relaxed_read(const Execution *execution, const Sleeper *sleeper) {
  return sleeper_is_at_read(sleeper) &&
         !has_acquire(
             sleeper_get_thread(execution, sleeper).actor.origin.instruction->modifiers.semantics);
}

void probes_select_threads(Execution *execution, Node *stall) {
  GArray *threads = stall->probed_threads;
  NodeIndex first_gate = get_probes(execution)->first_gate;
  bool has_candidate = false;
  for (unsigned i = 0; i < execution->sleepers->len; i++) {
    if (!has_independent_successor(execution, get_sleeper(execution, i), true))
      continue;
    has_candidate = true;
    first_gate = MIN(first_gate, get_first_gate(execution, get_sleeper(execution, i)));
  }
  if (!has_candidate || (execution->is_probe && probes_is_finished(execution)))
    return;
  g_auto(WaitGraph) graph = wait_graph_create(execution);
  bool *is_on_cycle = stall->is_on_cycle = g_new0(bool, graph.node_count);
  g_autofree bool *is_needed = g_new0(bool, graph.node_count);
  if (execution->is_probe || !wait_graph_has_starved_read(execution))
    wait_graph_find_cycles(&graph, is_on_cycle);
  find_needed_nodes(&graph, first_gate, is_needed);
  for (unsigned i = 0; i < execution->sleepers->len && !stall->has_one_reader; i++) {
    const Sleeper *sleeper = get_sleeper(execution, i);
    bool is_promising = is_on_cycle[i] && (is_needed[i] || !execution->is_probe);
    if (!has_independent_successor(execution, sleeper, graph.has_others) ||
        !(is_promising || (is_needed[i] && !is_probed_earlier(execution, sleeper))))
      continue;
    stall->has_one_reader =
        is_promising && sleeper->kind == SLEEP_READ && is_relaxed_read(execution, sleeper);
    if (stall->has_one_reader)
      g_array_set_size(threads, 0);
    uint32_t thread = sleeper_get_thread(execution, sleeper).actor.origin.thread;
    g_array_append_val(threads, thread);
  }
}

static PendingPhase *find_phase(const Probes *all, NodeIndex stall, const void *object) {
  for (unsigned i = 0; i < all->phases->len; i++) {
    PendingPhase *phase = &g_array_index(all->phases, PendingPhase, i);
    if (phase->stall == stall && phase->object == object)
      return phase;
  }
  return nullptr;
}

static void add_pending(Execution *execution, NodeIndex stall_index, const Sleeper *sleeper) {
  Probes *all = get_probes(execution);
  if (sleeper->kind == SLEEP_WAIT && !find_phase(all, stall_index, sleeper->object))
    g_array_append_val(all->phases, ((PendingPhase){stall_index, .object = sleeper->object}));
  if (sleeper->kind != SLEEP_WAIT && !sleeper_is_at_read(sleeper))
    return;
  Thread thread = sleeper_get_thread(execution, sleeper);
  if (sleeper->kind == SLEEP_WAIT) {
    find_phase(all, stall_index, sleeper->object)->has_relaxed_wait |=
        !has_acquire(thread.actor.origin.instruction->modifiers.semantics);
    return;
  }
  const ThreadProgress *progress = thread_get_progress(&thread);
  PendingRead read = {stall_index, thread.actor.origin.thread,
                      progress->is_at_vector ? nullptr : progress->timeline,
                      .stamp = actor_get_stamp(&thread.actor)};
  g_array_append_val(all->reads, read);
  if (timeline_has_group(progress->timeline))
    exploration_disable_counters(execution->exploration);
}

static void skip_instruction(Execution *execution, const Lanes *lanes, Dependency result) {
  Probes *all = get_probes(execution);
  const PtxInstruction *instruction = lanes->instruction;
  FOR_EACH_LANE (lane, lanes->mask) {
    Thread thread = lanes_get_thread(lanes, lane);
    dependency_set_results(&thread, result);
    thread_end_read(&thread);
    if (instruction_is_strong(instruction) && instruction->opcode != PTX_OP_LD)
      g_array_append_val(all->skipped_origins, thread.actor.origin);
    for (unsigned i = 0; i < all->reads->len; i++)
      g_array_index(all->reads, PendingRead, i).is_skipped |=
          g_array_index(all->reads, PendingRead, i).thread == thread.actor.origin.thread;
  }
  execution_skip_instruction(execution, lanes, 0);
}

static void skip_read(Execution *execution, const Lanes *lanes, NodeIndex node) {
  SkippedRead read = {dependency_create_unknown(execution->machine), node};
  g_array_append_val(get_probes(execution)->skipped_reads, read);
  skip_instruction(execution, lanes, read.result);
}

static void record_wake(Execution *execution, const void *object);

void probes_begin(Execution *execution, NodeIndex stall_index, uint32_t thread) {
  Probes *all = get_probes(execution);
  const bool *is_on_cycle = path_get_node(execution->path, stall_index)->is_on_cycle;
  Sleeper probed = {};
  for (unsigned i = 0; i < execution->sleepers->len; i++) {
    const Sleeper *sleeper = get_sleeper(execution, i);
    bool is_probed =
        !sleeper->agent && sleeper_get_thread(execution, sleeper).actor.origin.thread == thread;
    if (path_get_node(execution->path, stall_index)->has_one_reader ? is_probed : is_on_cycle[i])
      add_pending(execution, stall_index, sleeper);
    if (is_probed)
      probed = *sleeper;
  }
  all->first_gate = MIN(all->first_gate, get_first_gate(execution, &probed));
  execution->is_probe = true;
  execution->record_wake = record_wake;
  Thread first = sleeper_get_thread(execution, &probed);
  Lanes lanes = {first.warp, probed.lanes.lanes, first.actor.origin.instruction, first.frame};
  Probe probe = {stall_index, is_relaxed_read(execution, &probed) ? nullptr : probed.object,
                 actor_get_stamp(&first.actor)};
  g_array_append_val(all->probes, probe);
  execution_wake_thread(execution, thread);
  skip_read(execution, &lanes, NO_NODE);
}

// A weak store, a collective and a call pass an unknown value on.
static bool uses_unknown(const Thread *thread) {
  const PtxInstruction *instruction = thread->actor.origin.instruction;
  PtxOpcode opcode = instruction->opcode;
  if (dependency_is_unknown_value(thread, &instruction->guard))
    return true;
  if (opcode == PTX_OP_ST && !instruction_is_strong(instruction))
    return dependency_is_unknown_value(thread, ptx_get_address(instruction));
  if (ptx_is_collective(opcode) || (opcode == PTX_OP_CALL && instruction->call->callee))
    return false;
  return dependency_is_unknown(thread->actor.machine, dependency_of_instruction(thread));
}

// Lets the loads that `dependency` is computed from execute, unless it would be unknown all the same.
static void demand_loads(Execution *execution, Dependency dependency) {
  const GArray *reads = get_probes(execution)->skipped_reads;
  dependency_mark_sources(execution->machine, dependency);
  for (unsigned i = 0; i < reads->len; i++) {
    SkippedRead read = g_array_index(reads, SkippedRead, i);
    if (read.node == NO_NODE && dependency_is_marked(execution->machine, read.result))
      return;
  }
  for (unsigned i = 0; i < reads->len; i++) {
    SkippedRead read = g_array_index(reads, SkippedRead, i);
    if (dependency_is_marked(execution->machine, read.result))
      execution_add_delay(execution, read.node);
  }
}

static void skip_user(Execution *execution, const Thread *thread) {
  const PtxInstruction *instruction = thread->actor.origin.instruction;
  const Successors *successors = thread_get_successors(thread);
  Dependency dependency = dependency_of_instruction(thread);
  Lanes lane = thread_get_lanes(thread);
  bool stops = ptx_has_property(instruction->opcode, PTX_PROPERTY_TRANSFERS_CONTROL);
  bool only_computes = instruction->written_count && instruction->opcode != PTX_OP_ATOM &&
                       !opcode_is_synchronization(instruction->opcode);
  bool precedes_effect = successors->has_effect || successors->has_sc_fence ||
                         successors->has_unknown_write || successors->write_count;
  if (!only_computes && (precedes_effect || opcode_is_synchronization(instruction->opcode)))
    demand_loads(execution, dependency);
  if (stops)
    execution_sleep(execution, &lane, SLEEP_UNKNOWN, get_probes(execution), false);
  else
    skip_instruction(execution, &lane, dependency);
}

// Returns false if the load is to execute.
static bool skip_load(Execution *execution, const Thread *thread) {
  ThreadProgress *progress = thread_get_progress(thread);
  if (progress->is_demanded || progress->forced_write)
    return false;
  NodeIndex node = path_enter_node(execution->path, 1);
  progress->is_demanded = path_take_choice(execution->path, node, 2);
  Lanes lane = thread_get_lanes(thread);
  if (!progress->is_demanded)
    skip_read(execution, &lane, node);
  return !progress->is_demanded;
}

bool probes_skip_update(Execution *execution, const Element *element) {
  if (thread_get_progress(element->thread)->forced_write ||
      !wait_graph_is_sink(execution, element->timeline))
    return false;
  Lanes lane = thread_get_lanes(element->thread);
  skip_read(execution, &lane, NO_NODE);
  return true;
}

bool probes_skip_unknown(Execution *execution, const Lanes *lanes, LaneMask guarded) {
  const PtxInstruction *instruction = lanes->instruction;
  bool is_strong_load = instruction->opcode == PTX_OP_LD && instruction_is_strong(instruction);
  FOR_EACH_LANE (lane, ptx_is_arithmetic(instruction->opcode) ? 0 : lanes->mask) {
    Thread thread = lanes_get_thread(lanes, lane);
    if (lanes->warp->tracks_dependencies && uses_unknown(&thread)) {
      skip_user(execution, &thread);
      return true;
    }
    if (is_strong_load && guarded >> lane & 1 && skip_load(execution, &thread))
      return true;
  }
  return false;
}

bool probes_is_earlier_gate(const Execution *execution, NodeIndex gate) {
  return execution->is_probe && gate < get_probes(execution)->first_gate;
}

static bool future_equals(const Future *a, const Future *b) {
  return a->is_signal == b->is_signal && a->reader == b->reader && write_id_equals(a->id, b->id) &&
         memcmp(a->words, b->words, sizeof a->words) == 0;
}

static void add_future(Execution *execution, NodeIndex stall, const Future *future) {
  Node *node = path_get_node(execution->path, stall);
  if (!node->futures)
    node->futures = g_array_new(false, false, sizeof(Future));
  execution->machine->steps += 1 + node->futures->len / 8;
  for (unsigned i = 0; i < node->futures->len; i++)
    if (future_equals(&g_array_index(node->futures, Future, i), future))
      return;
  g_array_append_vals(node->futures, future, 1);
  // The stall counts its options again when the search returns to it.
  node->option_count = MAX(node->option_count, node->choice + 2);
}

// The write may have a higher ordinal outside the probe.
static void add_future_write(Execution *execution, const PendingRead *read, const Element *element,
                             const Write *write) {
  const GArray *skipped = get_probes(execution)->skipped_origins;
  Origin origin = element->thread->actor.origin;
  Future future = {.reader = read->thread,
                   .id = write->id,
                   .scope = write->store.scope,
                   .is_update = write->is_update};
  memcpy(future.words, write->bytes, sizeof write->bytes);
  add_future(execution, read->stall, &future);
  for (unsigned i = 0; i < skipped->len; i++) {
    Origin other = g_array_index(skipped, Origin, i);
    future.id.ordinal += other.thread == origin.thread && other.instruction == origin.instruction;
    add_future(execution, read->stall, &future);
  }
}

void probes_record_access(Execution *execution, const Element *element, const Write *write) {
  GArray *reads = get_probes(execution)->reads;
  const Actor *actor = &element->thread->actor;
  for (unsigned i = reads->len; i--;) {
    const PendingRead *read = &g_array_index(reads, PendingRead, i);
    if (read->thread == actor->origin.thread && !read->is_skipped)
      g_array_remove_index(reads, i);
    else if (!write || actor_is_after(actor, read->stamp))
      continue;
    else if (read->timeline == element->timeline)
      add_future_write(execution, read, element, write);
    else if (!read->timeline && timeline_has_vector_reader(element->timeline, read->thread))
      execution_note_gap(execution, GAP_LOAD_BUFFERING);
  }
}

void probes_record_weak_store(Execution *execution, const Lanes *lanes) {
  const GArray *reads = get_probes(execution)->reads;
  const PtxInstruction *store = lanes->instruction;
  unsigned size = ptx_get_access_size(store);
  FOR_EACH_LANE (lane, reads->len ? lanes->mask : 0) {
    Thread thread = lanes_get_thread(lanes, lane);
    Location location;
    if (!memory_find(&thread.actor, store->modifiers.space,
                     thread_read(&thread, ptx_get_address(store)), size, &location))
      continue;
    for (unsigned i = 0; i < reads->len; i++) {
      const PendingRead *read = &g_array_index(reads, PendingRead, i);
      if (read->timeline && timeline_overlaps(read->timeline, location.bytes, size) &&
          !actor_is_after(&thread.actor, read->stamp))
        execution_note_gap(execution, GAP_LOAD_BUFFERING);
    }
  }
}

void probes_record_synchronization(Execution *execution, const Lanes *lanes) {
  Probes *all = get_probes(execution);
  const PtxInstruction *instruction = lanes->instruction;
  FOR_EACH_LANE (lane, signal_can_be_promised(instruction) ? lanes->mask : 0) {
    Thread thread = lanes_get_thread(lanes, lane);
    Signal signal = {signal_describe(&thread),
                     .releases = instruction->opcode == PTX_OP_MBARRIER_ARRIVE &&
                                 has_release(instruction->modifiers.semantics),
                     .stall = g_array_index(all->probes, Probe, all->probes->len - 1).stall};
    g_array_append_val(all->signals, signal);
  }
  if (instruction->opcode != PTX_OP_CLUSTER_ARRIVE ||
      instruction->modifiers.semantics != PTX_SEM_RELAXED)
    return;
  for (unsigned i = 0; i < all->probes->len; i++) {
    PendingPhase round = {g_array_index(all->probes, Probe, i).stall, lanes->warp->cta->cluster,
                          .has_ended = true, .is_fixed = true, .is_weak = true};
    if (!find_phase(all, round.stall, round.object))
      g_array_append_val(all->phases, round);
  }
}

void probes_record_signal(Execution *execution, const Actor *actor, const void *object) {
  Probes *all = get_probes(execution);
  LaneMask lanes = actor->kind ? 1U << actor->origin.thread % WARP_SIZE : execution->lanes.mask;
  for (unsigned i = 0; i < all->signals->len; i++) {
    Signal *signal = &g_array_index(all->signals, Signal, i);
    WriteId id = signal->future.id;
    if (!signal->object && id.instruction_offset == actor->origin.instruction->offset &&
        id.thread / WARP_SIZE == actor->origin.thread / WARP_SIZE &&
        lanes >> id.thread % WARP_SIZE & 1)
      signal->object = object;
  }
  for (unsigned i = 0; i < all->phases->len; i++) {
    PendingPhase *phase = &g_array_index(all->phases, PendingPhase, i);
    if (phase->object != object || phase->has_ended)
      continue;
    phase->is_fixed |= !signal_can_be_promised(actor->origin.instruction);
    phase->is_weak |= phase->has_relaxed_wait || actor->kind ||
                      !has_release(actor->origin.instruction->modifiers.semantics);
  }
}

void probes_record_phase_end(Execution *execution, const void *object) {
  GArray *phases = get_probes(execution)->phases;
  for (unsigned i = 0; i < phases->len; i++)
    g_array_index(phases, PendingPhase, i).has_ended |=
        g_array_index(phases, PendingPhase, i).object == object;
}

// The probe has led from its sleeper to what that waits for. If no read on that cycle can be promised a
// write, then two of its phases do not synchronize, and promising the signals of either breaks it.
static void add_future_signals(Execution *execution, NodeIndex stall) {
  const Probes *all = get_probes(execution);
  unsigned ended_count = 0, fixed_count = 0;
  for (unsigned i = 0; i < all->phases->len; i++) {
    const PendingPhase *phase = &g_array_index(all->phases, PendingPhase, i);
    ended_count += phase->stall == stall && phase->has_ended && phase->is_weak;
    fixed_count += phase->stall == stall && phase->has_ended && phase->is_weak && phase->is_fixed;
  }
  if (fixed_count >= MIN_CYCLE_SIGNALS)
    execution_note_gap(execution, GAP_LOAD_BUFFERING);
  for (unsigned i = 0; ended_count >= MIN_CYCLE_SIGNALS && i < all->signals->len; i++) {
    const Signal *signal = &g_array_index(all->signals, Signal, i);
    const PendingPhase *phase = find_phase(all, stall, signal->object);
    if (signal->stall >= stall && phase && phase->has_ended && !phase->is_fixed &&
        (phase->has_relaxed_wait || !signal->releases))
      add_future(execution, stall, &signal->future);
  }
}

static void record_wake(Execution *execution, const void *object) {
  const GArray *probes = get_probes(execution)->probes;
  for (unsigned i = 0; object && i < probes->len; i++) {
    Probe probe = g_array_index(probes, Probe, i);
    if (probe.object != object)
      continue;
    Thread waker = execution->lanes.warp ? lanes_get_first_thread(&execution->lanes) : (Thread){};
    if (!waker.warp || !actor_is_after(&waker.actor, probe.stamp))
      add_future_signals(execution, probe.stall);
  }
}
