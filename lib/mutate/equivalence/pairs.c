#include "mutate/equivalence/pairs.h"

#include "base/scramble.h"

// Past these, a trace is too large to prove anything from.
enum {
  MAX_THREADS = 1 << 16,
  MAX_PAIRS = 4 << 20,
  MAX_LINKS = 16 << 20,
  MAX_WORK = 60 * 1000 * 1000
};
enum { PAGE_BYTES = 256 };

static const unsigned CAUSAL_RELATIONS =
    RELATION_RUN | RELATION_REACH | RELATION_CAUSE | RELATION_NO_RACE;

// Lists of events never change, so bytes with the same history share them. 0 is the empty list.
typedef struct {
  uint32_t event, rest;
} Link;

typedef struct {
  uint32_t writes, reads;
} History;

typedef struct {
  uint64_t key; // first, to be hashed
  History bytes[PAGE_BYTES];
} Page;

typedef struct {
  uint32_t uses[3]; // lists, for this round and the two before it
  uint32_t older;   // a list of all
  uint32_t phase, last_pass;
} BarrierHistory;

typedef struct {
  const Trace *trace;
  GArray *pairs, *links;
  GHashTable *pages;
  BarrierHistory *barriers; // by object
  uint32_t *memory_uses;    // by CTA: a list of the events that need it to be there
  uint64_t work;
  uint32_t index; // of the current event
  const Event *event;
  const ClockSet *clocks;
} Finder;

static bool covers_stamp(const ClockSet *clocks, Level level, Stamp stamp) {
  return clock_covers(clocks->clocks[level], stamp);
}

// A clock also covers a strong write if it covers a read that observed the write.
static bool covers_event(const Trace *trace, const ClockSet *clocks, Level level,
                         const Event *event) {
  return covers_stamp(clocks, level, event->stamp) ||
         (event->kind == EVENT_ACCESS && event->scope && event->object &&
          event->type != ACCESS_READ &&
          covers_stamp(clocks, level,
                       (Stamp){trace_object(trace, event)->slot, event->stamp.epoch}));
}

// 8.7: both strong, each in the other's scope, through one proxy and overlapping completely.
static bool are_morally_strong(const Trace *trace, const Alteration *alteration, const Event *a,
                               const Event *b) {
  PtxScope scope = MIN(alteration_scope(alteration, a), alteration_scope(alteration, b));
  return a->async_proxy == b->async_proxy && a->element_bytes == b->element_bytes &&
         scope_holds_both(trace, scope, a, b);
}

// 8.10.5: a morally strong access that follows a write follows what its writer read there before.
static bool is_before_by_coherence(const Trace *trace, const ClockSet *clocks, const Event *read) {
  return read->next_write &&
         covers_stamp(clocks, LEVEL_CAUSE,
                      (Stamp){trace_object(trace, read)->slot, read->next_write});
}

static bool has_passed_proxy_fence(const Trace *trace, const ClockSet *clocks, const Event *first) {
  if (!first->owner)
    return covers_event(trace, clocks, LEVEL_PROXY_GLOBAL, first);
  return covers_event(trace, clocks, LEVEL_PROXY_SHARED, first) ||
         (first->owner == trace_thread(trace, first)->cta + 1 &&
          covers_stamp(clocks, LEVEL_PROXY_OWN, first->stamp));
}

unsigned pair_find_relations(const Trace *trace, const Alteration *alteration, const Pair *pair,
                             const ClockSet *clocks) {
  if (pair->fact.epoch)
    return covers_stamp(clocks, LEVEL_RUN, pair->fact) ? RELATION_RUN : 0;
  const Event *first = trace_event(trace, pair->first), *second = trace_event(trace, pair->second);
  const TracedOperation *operation = trace_operation(trace, first);
  unsigned required = pair->relations, held = 0;
  if (required & RELATION_ISSUED && (covers_stamp(clocks, LEVEL_RUN, operation->issued) ||
                                     (!second->operation && second->thread == first->thread)))
    held |= RELATION_ISSUED;
  if (required & (RELATION_RUN | RELATION_ISSUED) &&
      (covers_event(trace, clocks, LEVEL_RUN, first) ||
       (first->in_tensor_memory && covers_stamp(clocks, LEVEL_BEFORE_SYNC, first->stamp))))
    held |= RELATION_RUN | RELATION_ISSUED;
  if (required & RELATION_REACH && covers_event(trace, clocks, LEVEL_REACH, first))
    held |= RELATION_REACH;
  if (required & (RELATION_CAUSE | RELATION_NO_RACE) &&
      (covers_event(trace, clocks, LEVEL_CAUSE, first) ||
       (first->instruction->opcode == PTX_OP_MBARRIER_INIT &&
        covers_stamp(clocks, LEVEL_INIT, first->stamp))))
    held |= CAUSAL_RELATIONS;
  if (required & CAUSAL_RELATIONS && first->scope &&
      are_morally_strong(trace, alteration, first, second))
    held |= is_before_by_coherence(trace, clocks, first) ? CAUSAL_RELATIONS : RELATION_NO_RACE;
  if (required & RELATION_PROXY && has_passed_proxy_fence(trace, clocks, first))
    held |= RELATION_PROXY;
  if (required & RELATION_FENCED && covers_stamp(clocks, LEVEL_AFTER_SYNC, first->stamp))
    held |= RELATION_FENCED;
  if (required & RELATION_PIPED &&
      covers_stamp(clocks, LEVEL_AFTER_SYNC, get_fact_stamp(operation->position, FACT_ISSUED)))
    held |= RELATION_PIPED;
  return held & required;
}

// Keeps the pair if the original has any of the relations, and returns whether it has them all.
static bool add_pair(Finder *finder, uint32_t first, Stamp fact, unsigned relations) {
  static const Alteration none;
  const Event *earlier = trace_event(finder->trace, first), *event = finder->event;
  finder->work++;
  if (!fact.epoch && earlier->operation == event->operation &&
      (event->operation || earlier->thread == event->thread))
    return true;
  const TracedCta *cta = trace_cta(finder->trace, event);
  if (cta->follows_stream && trace_cta(finder->trace, earlier)->grid < cta->grid)
    return true;
  Pair pair = {first, finder->index, fact, relations};
  pair.relations = pair_find_relations(finder->trace, &none, &pair, finder->clocks);
  const Pair *last =
      finder->pairs->len ? &g_array_index(finder->pairs, Pair, finder->pairs->len - 1) : nullptr;
  if (pair.relations && !(last && memcmp(last, &pair, sizeof pair) == 0))
    g_array_append_val(finder->pairs, pair);
  return pair.relations == relations;
}

static uint32_t prepend(Finder *finder, uint32_t event, uint32_t list) {
  g_array_append_val(finder->links, ((Link){event, list}));
  return finder->links->len - 1;
}

static Link get_link(const Finder *finder, uint32_t list) {
  return g_array_index(finder->links, Link, list);
}

// 9.7.16.6.2: these run in the order of their issue.
static bool are_pipelined(const Trace *trace, const Event *first, const Event *second) {
  PtxOpcode from = first->instruction->opcode, to = second->instruction->opcode;
  if (from == PTX_OP_TCGEN05_MMA && to == PTX_OP_TCGEN05_MMA)
    return trace_operation(trace, first)->accumulator ==
           trace_operation(trace, second)->accumulator;
  if (to == PTX_OP_TCGEN05_MMA)
    return from == PTX_OP_TCGEN05_CP || from == PTX_OP_TCGEN05_SHIFT;
  return (from == PTX_OP_TCGEN05_MMA && to == PTX_OP_TCGEN05_SHIFT) ||
         (from == PTX_OP_TCGEN05_SHIFT && to == PTX_OP_TCGEN05_CP &&
          second->instruction->modifiers.mode == PTX_MODE_4X256B);
}

static unsigned list_relevant_relations(const Trace *trace, const Event *first,
                                        const Event *second) {
  unsigned relations = first->operation ? RELATION_ISSUED : 0;
  if (!first->in_tensor_memory)
    return relations | CAUSAL_RELATIONS |
           (second->async_proxy && !first->async_proxy ? RELATION_PROXY : 0);
  if (!first->operation || !second->operation) // a dealloc, which is synchronous
    return relations | RELATION_RUN;
  return relations |
         (are_pipelined(trace, first, second) ? RELATION_PIPED : RELATION_RUN | RELATION_FENCED);
}

// Pairs the access with each of a list. Returns those that it does not hide from later accesses.
static uint32_t pair_with_list(Finder *finder, uint32_t list) {
  const Event *event = finder->event;
  bool hides = event->type != ACCESS_READ && !event->scope;
  uint32_t kept = hides ? 0 : list;
  for (; list; list = get_link(finder, list).rest) {
    uint32_t first = get_link(finder, list).event;
    unsigned relations =
        list_relevant_relations(finder->trace, trace_event(finder->trace, first), event);
    if (!add_pair(finder, first, (Stamp){0}, relations) && hides)
      kept = prepend(finder, first, kept);
  }
  return kept;
}

static History extend_history(Finder *finder, History history) {
  history.writes = pair_with_list(finder, history.writes);
  if (finder->event->type == ACCESS_READ)
    return (History){history.writes, prepend(finder, finder->index, history.reads)};
  history.reads = pair_with_list(finder, history.reads);
  return (History){prepend(finder, finder->index, history.writes), history.reads};
}

static Page *get_page(Finder *finder, uint64_t offset) {
  uint64_t key = (uint64_t)finder->event->memory << 32 | offset / PAGE_BYTES;
  Page *page = g_hash_table_lookup(finder->pages, &key);
  if (!page) {
    page = g_new0(Page, 1);
    page->key = key;
    g_hash_table_add(finder->pages, page);
    finder->work += sizeof *page / 2;
  }
  return page;
}

static void pair_access(Finder *finder) {
  const Event *event = finder->event;
  History before = {UINT32_MAX, 0}, after = {0};
  Page *page = nullptr;
  for (uint64_t offset = event->offset; offset < event->offset + event->size; offset++) {
    if (!page || offset % PAGE_BYTES == 0)
      page = get_page(finder, offset);
    History *history = &page->bytes[offset % PAGE_BYTES];
    if (memcmp(history, &before, sizeof before) != 0)
      after = extend_history(finder, before = *history);
    *history = after;
  }
  finder->work += event->size / 16;
}

static void require_order_after(Finder *finder, uint32_t list) {
  for (; list; list = get_link(finder, list).rest)
    add_pair(finder, get_link(finder, list).event, (Stamp){0}, RELATION_RUN);
}

static bool is_poll(const Event *event) {
  return event->kind != EVENT_ARRIVE;
}

static bool only_counts(const Event *event) {
  return event->instruction->opcode != PTX_OP_MBARRIER_EXPECT_TX &&
         event->instruction->opcode != PTX_OP_MBARRIER_COMPLETE_TX &&
         event->instruction->opcode != PTX_OP_CP_ASYNC_MBARRIER_ARRIVE &&
         !(event->instruction->modifiers.flags & (PTX_FLAG_DROP | PTX_FLAG_NO_COMPLETE));
}

// Uses of a barrier have to stay in their rounds. Polls commute, and so do one round's arrivals.
static void pair_barrier_use(Finder *finder) {
  const Event *event = finder->event;
  const TracedObject *barrier = trace_object(finder->trace, event);
  BarrierHistory *history = &finder->barriers[event->object];
  if (barrier->kind == BARRIER_OF_CLUSTER ||
      (barrier->kind == BARRIER_OF_CTA &&
       (is_poll(event) ||
        (event->thread - trace_cta(finder->trace, event)->first_thread) % WARP_SIZE)))
    return;
  if (barrier->init)
    add_pair(finder, barrier->init - 1, (Stamp){0}, CAUSAL_RELATIONS);
  for (unsigned age = 0; age < G_N_ELEMENTS(history->uses); age++) {
    for (uint32_t list = history->uses[age]; list;
         list = get_link(finder, list).rest, finder->work++) {
      const Event *earlier = trace_event(finder->trace, get_link(finder, list).event);
      bool commute = is_poll(event)
                         ? is_poll(earlier)
                         : !age && !is_poll(earlier) && only_counts(earlier) && only_counts(event);
      if (!commute)
        add_pair(finder, get_link(finder, list).event, (Stamp){0}, RELATION_RUN);
    }
  }
  // Some wait has to see each phase end before the next arrival.
  if (barrier->init && !is_poll(event) && history->phase)
    add_pair(finder, history->last_pass, (Stamp){barrier->slot, history->phase}, RELATION_RUN);
  if (event->kind == EVENT_PASS)
    history->last_pass = finder->index;
  history->uses[0] = prepend(finder, finder->index, history->uses[0]);
  history->older = prepend(finder, finder->index, history->older);
}

// Another CTA, and any asynchronous operation, may use a CTA's memory only while that is running.
static void pair_memory_use(Finder *finder) {
  const Event *event = finder->event;
  bool is_remote = event->owner != trace_thread(finder->trace, event)->cta + 1;
  if (is_remote)
    add_pair(finder, finder->index,
             (Stamp){TRACED(finder->trace, ctas, TracedCta, event->owner - 1)->started_slot, 1},
             RELATION_RUN);
  if (is_remote || event->operation)
    finder->memory_uses[event->owner - 1] =
        prepend(finder, finder->index, finder->memory_uses[event->owner - 1]);
}

static void pair_event(Finder *finder) {
  const Event *event = finder->event;
  BarrierHistory *history = &finder->barriers[event->object];
  switch (event->kind) {
  case EVENT_ACCESS:
    pair_access(finder);
    if (event->instruction->opcode == PTX_OP_MBARRIER_INVAL)
      require_order_after(finder, history->older);
    if (event->owner)
      pair_memory_use(finder);
    break;
  case EVENT_ARRIVE:
  case EVENT_PASS:
  case EVENT_POLL_FAILS:
    pair_barrier_use(finder);
    if (trace_object(finder->trace, event)->kind == BARRIER_IN_MEMORY)
      pair_memory_use(finder);
    break;
  case EVENT_ROUND_ENDS:
    memmove(history->uses + 1, history->uses, sizeof history->uses - sizeof *history->uses);
    history->uses[0] = 0;
    history->phase++;
    break;
  case EVENT_CTA_ENDS:
    require_order_after(finder, finder->memory_uses[event->owner - 1]);
    break;
  default:
    break;
  }
}

static unsigned hash_page(const void *key) {
  return (unsigned)scramble(*(const uint64_t *)key);
}

GArray *pairs_find(const Trace *trace) {
  static const Alteration none;
  if (trace->threads->len > MAX_THREADS)
    return nullptr;
  g_autoptr(GArray) pairs = g_array_new(false, false, sizeof(Pair));
  g_autoptr(GArray) links = g_array_set_size(g_array_new(false, true, sizeof(Link)), 1);
  g_autoptr(GHashTable) pages = g_hash_table_new_full(hash_page, g_int64_equal, g_free, nullptr);
  g_autofree BarrierHistory *barriers = g_new0(BarrierHistory, trace->objects->len);
  g_autofree uint32_t *memory_uses = g_new0(uint32_t, trace->ctas->len);
  g_autoptr(Replay) replay = replay_new(trace, &none);
  Finder finder = {trace, pairs, links, pages, barriers, .memory_uses = memory_uses};
  for (; finder.index < trace->events->len; finder.index++) {
    finder.event = trace_event(trace, finder.index);
    finder.clocks = replay_get_clocks(replay, finder.event);
    pair_event(&finder);
    replay_advance(replay, finder.event);
    if (finder.work > MAX_WORK || links->len > MAX_LINKS || pairs->len > MAX_PAIRS)
      return nullptr;
  }
  return g_steal_pointer(&pairs);
}
