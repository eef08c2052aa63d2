#include "model/explore/exhaustive/wait_graph.h"

#include "model/explore/exhaustive/successors.h"
#include "model/state/shape.h"

#include <string.h>

typedef enum { ROLE_UNKNOWN, ROLE_SINK, ROLE_PRECEDES_EFFECT } LocationRole;

static LocationRole get_role(const Execution *execution, const Timeline *timeline) {
  return GPOINTER_TO_UINT(g_hash_table_lookup(execution->exploration->location_roles,
                                              GSIZE_TO_POINTER(timeline->address)));
}

static void set_role(const Execution *execution, const Timeline *timeline, LocationRole role) {
  g_hash_table_insert(execution->exploration->location_roles, GSIZE_TO_POINTER(timeline->address),
                      GUINT_TO_POINTER(role));
}

void wait_graph_add_reader(Execution *execution, const Thread *thread, const Timeline *timeline) {
  const Successors *successors = thread_get_successors(thread);
  LocationRole role = get_role(execution, timeline);
  bool precedes_fence = successors->has_sc_fence && !execution->controller.weakens_sc_fences;
  // An exit may end the round of a barrier.
  bool may_end_round = successors->has_barrier && thread->actor.cta->cluster->live_threads > 1;
  if (role == ROLE_PRECEDES_EFFECT || !(successors->has_effect || precedes_fence || may_end_round))
    return;
  execution->exploration->needs_restart |= role == ROLE_SINK;
  set_role(execution, timeline, ROLE_PRECEDES_EFFECT);
}

bool wait_graph_is_sink(Execution *execution, const Timeline *timeline) {
  if (get_role(execution, timeline) == ROLE_PRECEDES_EFFECT)
    return false;
  set_role(execution, timeline, ROLE_SINK);
  return true;
}

// Those of this execution.
static GHashTable *get_write_counts(const Execution *execution) {
  static const AttachmentKind kind = {sizeof(GHashTable *), .clear = table_clear_attached};
  return attachment_get_table(&execution->machine->attachments, &kind);
}

static void *get_write_key(const Thread *thread, const Timeline *timeline) {
  return GSIZE_TO_POINTER(scramble(timeline->address) + thread->actor.origin.thread);
}

static unsigned get_count(GHashTable *counts, const void *key) {
  return GPOINTER_TO_UINT(g_hash_table_lookup(counts, key));
}

void wait_graph_add_writer(Execution *execution, const Thread *thread, const Timeline *timeline) {
  void *key = get_write_key(thread, timeline);
  unsigned count = get_count(get_write_counts(execution), key) + 1;
  g_hash_table_insert(get_write_counts(execution), key, GUINT_TO_POINTER(count));
  if (count > get_count(execution->exploration->write_counts, key))
    g_hash_table_insert(execution->exploration->write_counts, key, GUINT_TO_POINTER(count));
}

static bool has_write_left(const Execution *execution, const Thread *thread,
                           const Timeline *timeline) {
  if (!thread_may_write(thread, timeline->location.bytes, timeline->size))
    return false;
  const void *key = get_write_key(thread, timeline);
  return !thread_get_successors(thread)->has_unknown_write ||
         execution->exploration->may_lack_writes ||
         get_count(get_write_counts(execution), key) <
             get_count(execution->exploration->write_counts, key);
}

static const Sleeper *get_sleeper(const WaitGraph *graph, unsigned node) {
  return &g_array_index(graph->execution->sleepers, Sleeper, node);
}

static bool has_edge(const WaitGraph *graph, unsigned waiting, unsigned awaited) {
  return graph->edges[waiting * graph->node_count + awaited];
}

static bool may_write(const Execution *execution, const Lanes *lanes, const Timeline *timeline,
                      uint32_t reader) {
  FOR_EACH_LANE (lane, lanes->mask) {
    Thread thread = lanes_get_thread(lanes, lane);
    if (thread.actor.origin.thread != reader &&
        (timeline ? has_write_left(execution, &thread, timeline)
                  : thread_get_successors(&thread)->has_sc_fence))
      return true;
  }
  return false;
}

static bool has_startable_cluster(const Machine *machine) {
  for (const Grid *grid = machine->grids; grid < machine->grids + machine->grid_count; grid++)
    if (grid->next_cluster != grid->end_cluster && !(grid->shape->visible & ~machine->ended_grids))
      return true;
  return false;
}

typedef struct {
  bool includes_all; // and else only the threads that the machine has blocked, as at a barrier
  bool accepts_any;  // and else only those that may write to `timeline`
  const Timeline *timeline;
  uint32_t reader;
  Stamp stamp; // threads that are ordered after it do not count, unless it is all zero
} ThreadQuery;

static bool warp_has_thread(const Execution *execution, Warp *warp, const ThreadQuery *query) {
  FOR_EACH_GROUP (group, warp, warp->live) {
    Lanes lanes = group_get_lanes(warp, group);
    if (group->state != LANES_BLOCKED)
      lanes.instruction = group->next;
    FOR_EACH_ORDER (order, warp, query->stamp.epoch ? lanes.mask : 0)
      if (clock_covers(order->known.view.clocks[ORDER_ALL], query->stamp))
        lanes.mask &= ~order->lanes;
    bool is_included = query->includes_all
                           ? group->state != LANES_TRAPPED
                           : group->state == LANES_BLOCKED && !group_is_asleep(group);
    if (is_included &&
        (query->accepts_any || may_write(execution, &lanes, query->timeline, query->reader)))
      return true;
  }
  return false;
}

static bool has_thread(const Execution *execution, const ThreadQuery *query) {
  Machine *machine = execution->machine;
  for (unsigned i = 0; i < machine->ctas->len; i++) {
    const Cta *cta = machine->ctas->pdata[i];
    machine->steps += 1 + cta->warp_count / 4;
    for (unsigned j = 0; cta->live_threads && j < cta->warp_count; j++)
      if (warp_has_thread(execution, &cta->warps[j], query))
        return true;
  }
  return has_startable_cluster(machine);
}

bool wait_graph_has_writer(const Execution *execution, const Timeline *timeline, uint32_t reader) {
  for (unsigned i = 1; execution->unsettled_count && i < timeline->writes->len; i++)
    if (timeline_get_write(timeline, i)->is_promised)
      return true;
  return has_thread(execution, &(ThreadQuery){true, false, timeline, .reader = reader});
}

bool wait_graph_has_concurrent_writer(const Execution *execution, const Timeline *timeline,
                                      uint32_t reader, Stamp stamp) {
  return has_thread(execution, &(ThreadQuery){true, false, timeline, reader, stamp});
}

bool wait_graph_has_starved_read(const Execution *execution) {
  for (unsigned i = 0; i < execution->sleepers->len; i++) {
    const Sleeper *sleeper = &g_array_index(execution->sleepers, Sleeper, i);
    if (sleeper->kind == SLEEP_READ && !sleeper->is_spinning &&
        !wait_graph_has_writer(execution, sleeper->object,
                               sleeper_get_thread(execution, sleeper).actor.origin.thread))
      return true;
  }
  return false;
}

void wait_graph_add_writers(const WaitGraph *graph, const Timeline *timeline, uint32_t reader,
                            bool *is_needed) {
  unsigned last = graph->node_count - 1;
  for (unsigned node = 0; node < last; node++) {
    const Sleeper *sleeper = get_sleeper(graph, node);
    if (is_needed[node] || sleeper->agent || sleeper->kind == SLEEP_UNKNOWN)
      continue;
    Thread first = sleeper_get_thread(graph->execution, sleeper);
    Lanes lanes = thread_get_lanes(&first);
    lanes.mask = sleeper->lanes.lanes;
    is_needed[node] = may_write(graph->execution, &lanes, timeline, reader);
  }
  if (!is_needed[last] && graph->has_others)
    is_needed[last] =
        has_thread(graph->execution, &(ThreadQuery){false, false, timeline, .reader = reader});
}

static void add_edges(const WaitGraph *graph, unsigned node) {
  bool *row = &graph->edges[(size_t)node * graph->node_count];
  unsigned last = graph->node_count - 1;
  const Sleeper *sleeper = node < last ? get_sleeper(graph, node) : nullptr;
  if (sleeper ? sleeper->kind == SLEEP_UNKNOWN : !graph->has_others)
    return;
  if (sleeper && (sleeper->kind == SLEEP_READ || sleeper->kind == SLEEP_FENCE)) {
    wait_graph_add_writers(graph, sleeper->kind == SLEEP_READ ? sleeper->object : nullptr,
                           sleeper_get_thread(graph->execution, sleeper).actor.origin.thread, row);
    return;
  }
  for (unsigned other = 0; other < last; other++)
    row[other] = other != node && get_sleeper(graph, other)->kind != SLEEP_UNKNOWN;
  row[last] = node != last && graph->has_others;
}

WaitGraph wait_graph_create(Execution *execution) {
  unsigned count = execution->sleepers->len + 1;
  WaitGraph graph = {execution, count, has_thread(execution, &(ThreadQuery){.accepts_any = true}),
                     g_new0(bool, (size_t)count *count)};
  for (unsigned node = 0; node < count; node++)
    add_edges(&graph, node);
  return graph;
}

void wait_graph_clear(WaitGraph *graph) {
  g_free(graph->edges);
}

// Whether the value that the sleeper reads may remove a write, and so change what an independent later
// access of its thread does.
static bool may_change_independent_effect(const WaitGraph *graph, const Sleeper *sleeper) {
  Thread thread = sleeper_get_thread(graph->execution, sleeper);
  return thread_get_successors(&thread)->has_conditional_access;
}

// Strong accesses to one location can't form a cycle, by sequential consistency per location. One through
// a weak store can, but it enables that store only if the racing read changes an independent effect.
static bool may_form_cycle(const WaitGraph *graph, const bool *is_member) {
  const void *object = nullptr;
  for (unsigned node = 0; node + 1 < graph->node_count; node++) {
    if (!is_member[node])
      continue;
    const Sleeper *sleeper = get_sleeper(graph, node);
    if (sleeper->kind != SLEEP_READ || (object && sleeper->object != object) ||
        may_change_independent_effect(graph, sleeper))
      return true;
    object = sleeper->object;
  }
  return is_member[graph->node_count - 1];
}

void wait_graph_find_cycles(const WaitGraph *graph, bool *is_on_cycle) {
  unsigned count = graph->node_count;
  memset(is_on_cycle, true, count);
  for (unsigned node = 0; node + 1 < count; node++)
    if (get_sleeper(graph, node)->kind == SLEEP_READ)
      is_on_cycle[node] &= !wait_graph_is_sink(graph->execution, get_sleeper(graph, node)->object);
  for (bool has_changed = true; has_changed;) {
    has_changed = false;
    for (unsigned node = 0; node < count; node++) {
      bool waits = false, is_awaited = false;
      for (unsigned other = 0; other < count; other++) {
        waits |= is_on_cycle[other] && has_edge(graph, node, other);
        is_awaited |= is_on_cycle[other] && has_edge(graph, other, node);
      }
      has_changed |= is_on_cycle[node] && !(waits && is_awaited);
      is_on_cycle[node] &= waits && is_awaited;
    }
    graph->execution->machine->steps += count * count / 16;
  }
  if (!may_form_cycle(graph, is_on_cycle))
    memset(is_on_cycle, false, count);
}

void wait_graph_add_awaited(const WaitGraph *graph, bool *is_needed) {
  for (bool has_changed = true; has_changed;) {
    has_changed = false;
    for (unsigned node = 0; node < graph->node_count; node++) {
      for (unsigned other = 0; is_needed[node] && other < graph->node_count; other++) {
        has_changed |= has_edge(graph, node, other) && !is_needed[other];
        is_needed[other] |= has_edge(graph, node, other);
      }
    }
  }
}
