#include "model/explore/exhaustive/counters.h"

#include "model/explore/exhaustive/continuation.h"
#include "model/instructions/access/load_store.h"
#include "model/instructions/arithmetic/arithmetic.h"

#include <string.h>

enum { MAX_CONTINUATIONS = 1024, MAX_TOTALS = 2048 };

static uint64_t get_value(const Write *write) {
  uint64_t value;
  memcpy(&value, write->bytes, sizeof value);
  return value;
}

static const Read *get_read(const Timeline *timeline, unsigned index) {
  return &g_array_index(timeline->reads, Read, index);
}

static const PtxModifiers *get_modifiers(const Read *read) {
  return &read->origin.instruction->modifiers;
}

static bool is_counting_update(const PtxInstruction *instruction, const Timeline *timeline) {
  const PtxModifiers *modifiers = &instruction->modifiers;
  return instruction->opcode != PTX_OP_LD && modifiers->operation != PTX_OPERATION_CAS &&
         modifiers->operation != PTX_OPERATION_EXCH && !ptx_type_is_float(modifiers->types[0]) &&
         ptx_type_bytes(modifiers->types[0]) == timeline->size && timeline->size >= 4;
}

static const Write *get_latest_write(const Timeline *timeline) {
  return timeline_get_write(timeline, timeline_get_last_index(timeline));
}

static bool goes_on_alike(const Read *read, uint64_t first, uint64_t second) {
  Continuation *continuation = read->counter.continuation;
  return read->counter.ignores_value ||
         (continuation &&
          continuation_hash(continuation, first) == continuation_hash(continuation, second));
}

static uint64_t find_unordered_time(const Element *element) {
  const Timeline *timeline = element->timeline;
  for (unsigned i = 1; i < timeline->writes->len; i++) {
    const Store *store = &timeline_get_write(timeline, i)->store;
    const Cta *cta = machine_get_cta(element->thread->actor.machine, store->thread);
    if (!timeline_is_ordered(timeline, element->thread, store->stamp, cta) &&
        !timeline_is_ordered(timeline, element->thread, store->position, cta))
      return timeline_get_write(timeline, i)->time;
  }
  return UINT64_MAX;
}

void counters_describe_read(Execution *execution, const Element *element, Read *read) {
  const Thread *thread = element->thread;
  const PtxInstruction *instruction = thread->actor.origin.instruction;
  const Timeline *timeline = element->timeline;
  const Write *latest = get_latest_write(timeline);
  CounterRead *counter = &read->counter;
  bool is_scalar = ptx_get_access_size(instruction) == timeline->size;
  *counter = (CounterRead){.group = timeline->reads->len, .time = execution->admission_count};
  counter->is_update = is_scalar && is_counting_update(instruction, timeline);
  counter->ignores_value =
      counter->is_update && (!instruction->written_count || !ptx_is_register(instruction->values) ||
                             !thread->frame->code->slots[instruction->values->slot].first_reader);
  bool is_counter_load = is_scalar && instruction->opcode == PTX_OP_LD && latest->is_update;
  if (timeline->reads->len < MAX_CONTINUATIONS && !counter->ignores_value &&
      (counter->is_update || is_counter_load))
    counter->continuation = continuation_capture(thread);
  if (!counter->is_update) {
    counter->unordered_time =
        timeline_has_group(timeline) ? find_unordered_time(element) : UINT64_MAX;
    return;
  }
  counter->operand = thread_read_operand(thread, ptx_get_address_position(instruction) + 1);
  unsigned last = timeline_get_last_index(timeline);
  counter->is_like_previous =
      latest->is_update && !execution_is_speculative(execution) &&
      goes_on_alike(read, get_value(latest), get_value(timeline_get_write(timeline, last - 1)));
}

static bool updates_commute(const Read *first, const Read *second) {
  const PtxModifiers *a = get_modifiers(first), *b = get_modifiers(second);
  return first->counter.is_update && second->counter.is_update &&
         (reductions_commute(a->operation, a->types[0], b->operation, b->types[0]) ||
          (a->operation == b->operation && a->types[0] == b->types[0] &&
           first->counter.operand == second->counter.operand));
}

static uint64_t apply_update(const Timeline *timeline, const Read *update, uint64_t value) {
  const PtxModifiers *modifiers = get_modifiers(update);
  uint64_t result = arithmetic_combine(modifiers->operation, modifiers->types[0], value,
                                       update->counter.operand, false);
  return low_bits(result, 8 * timeline->size);
}

static void check_groups(Execution *execution, const Timeline *timeline);

bool counters_join_group(Timeline *timeline, Read *own, const Read *other) {
  CounterRead *counter = &own->counter;
  // One that goes on in another way is the last, if the update before it has commuted.
  if (!updates_commute(own, other) ||
      !(counter->is_like_previous || get_latest_write(timeline)->has_commuted))
    return false;
  counter->group = MIN(counter->group, other->counter.group);
  counter->has_commuted = counter->is_like_previous;
  timeline->check_groups = check_groups;
  return true;
}

bool counters_is_premature(Timeline *timeline, const Read *own, uint64_t declined_time) {
  if (!declined_time || !own->counter.is_like_previous)
    return false;
  unsigned index = timeline_get_last_index(timeline), count = 0;
  for (unsigned i = timeline->reads->len;
       i-- && timeline_get_write(timeline, index)->time > declined_time;) {
    const Read *other = get_read(timeline, i);
    if (other->written != timeline_get_write(timeline, index))
      continue;
    // If `other` can tell that it has come first, this order is a new one.
    uint64_t value = get_value(other->source);
    if (!updates_commute(own, other) ||
        !goes_on_alike(other, value, apply_update(timeline, own, value)))
      return false;
    index--;
    count++;
  }
  for (unsigned i = 0; i < index; i++)
    if (timeline_get_write(timeline, i)->time > declined_time)
      return false;
  return count && timeline_get_write(timeline, index)->time <= declined_time;
}

bool counters_is_dominated(const Timeline *timeline, const Read *own, unsigned index) {
  const Write *write = timeline_get_write(timeline, index);
  return !own->counter.is_update && write->is_update && !write->mark &&
         goes_on_alike(own, get_value(write), get_value(timeline_get_write(timeline, index - 1)));
}

static bool is_in_one_chain(const Timeline *timeline, const Write *first, const Write *last) {
  return timeline_find_chain_start(timeline, timeline_find_index(timeline, last)) <=
         timeline_find_index(timeline, first);
}

bool counters_is_dominated_by(const Element *element, const Read *load) {
  const Write *latest = get_latest_write(element->timeline);
  Write written = {};
  return !load->counter.is_update && load->counter.continuation &&
         is_in_one_chain(element->timeline, load->source, latest) &&
         element_compute_written(element, latest->bytes, written.bytes) &&
         goes_on_alike(load, get_value(load->source), get_value(&written));
}

typedef struct {
  uint64_t value;
  unsigned count; // of updates
} Total;

typedef struct {
  Execution *execution;
  const Timeline *timeline;
  GPtrArray *members; // of Read, in coherence order
} Group;

static const Read *get_member(const Group *group, unsigned index) {
  return group->members->pdata[index];
}

static void add_total(GArray *totals, Total total) {
  for (unsigned i = totals->len; i--;)
    if (g_array_index(totals, Total, i).value == total.value &&
        g_array_index(totals, Total, i).count == total.count)
      return;
  g_array_append_val(totals, total);
}

// Returns the totals of all subsets of the members but `excluded`, with the whole set's last; or nullptr
// if they are too many.
static GArray *list_totals(const Group *group, const Read *excluded) {
  GArray *totals = g_array_new(false, false, sizeof(Total));
  add_total(totals, (Total){get_value(get_member(group, 0)->source), 0});
  const Read *previous = nullptr;
  unsigned first_new = 0;
  for (unsigned i = 0; i < group->members->len && totals->len <= MAX_TOTALS; i++) {
    const Read *member = get_member(group, i);
    if (member == excluded)
      continue;
    // A repeated operand has been applied to all but the totals that it has just added.
    unsigned end = totals->len;
    bool repeats = previous && previous->counter.operand == member->counter.operand;
    for (unsigned j = repeats ? first_new : 0; j < end; j++) {
      Total total = g_array_index(totals, Total, j);
      total.value = apply_update(group->timeline, member, total.value);
      total.count++;
      add_total(totals, total);
      group->execution->machine->steps += 1 + totals->len / 32;
    }
    first_new = end;
    previous = member;
  }
  if (totals->len > MAX_TOTALS)
    g_clear_pointer(&totals, g_array_unref);
  return totals;
}

static bool check_member(const Group *group, const Read *member, const GArray *totals) {
  Continuation *continuation = member->counter.continuation;
  if (!continuation || !totals)
    return false;
  uint64_t expected = continuation_hash(continuation, g_array_index(totals, Total, 0).value);
  for (unsigned i = 1; i < totals->len; i++) {
    if (continuation_hash(continuation, g_array_index(totals, Total, i).value) == expected)
      continue;
    if (i + 1 != totals->len)
      return false;
    // If the last has slept to be that, the others are tried in the executions in which it has not.
    const Read *last = get_member(group, group->members->len - 1);
    if (member != last && !last->counter.has_slept)
      path_get_node(group->execution->path, member->gate)->option_count = 2;
  }
  return true;
}

static bool check_members(const Group *group) {
  g_autoptr(GArray) totals = nullptr;
  const Read *listed = nullptr;
  for (unsigned i = 0; i < group->members->len; i++) {
    const Read *member = get_member(group, i);
    if (member->gate == NO_NODE || !updates_commute(member, get_member(group, 0)) ||
        (i && member->source != get_member(group, i - 1)->written))
      return false;
    if (member->counter.ignores_value)
      continue;
    if (!listed || listed->counter.operand != member->counter.operand) {
      g_clear_pointer(&totals, g_array_unref);
      totals = list_totals(group, member);
      listed = member;
    }
    if (!check_member(group, member, totals))
      return false;
  }
  return true;
}

static bool check_reader(const Group *group, const Read *reader, const GArray *totals) {
  Continuation *continuation = reader->counter.continuation;
  const Timeline *timeline = group->timeline;
  const Write *first = get_member(group, 0)->written;
  if (!continuation || !totals || reader->written)
    return false;
  uint64_t value = get_value(reader->source);
  bool is_earlier =
      timeline_find_index(timeline, reader->source) < timeline_find_index(timeline, first);
  // A later write of its chain only orders the reader after more.
  if (is_earlier && !is_in_one_chain(timeline, reader->source, first))
    return false;
  for (unsigned i = 1; i + 1 < totals->len; i++) {
    uint64_t other = g_array_index(totals, Total, i).value;
    if (is_earlier ? !goes_on_alike(reader, value, other)
                   : !continuation_spins(continuation, other, value))
      return false;
  }
  return true;
}

// Whether another order of the group could show the reader a subset of it.
static bool may_see_subset(const Group *group, const Read *reader) {
  const CounterRead *counter = &reader->counter;
  uint64_t begin = get_member(group, 0)->written->time;
  uint64_t end = get_member(group, group->members->len - 1)->written->time;
  if (counter->is_update)
    return false;
  return counter->time > end ? counter->unordered_time <= end
                             : MAX(counter->time, counter->conflict_time) >= begin;
}

static bool check_group(const Group *group) {
  g_autoptr(GArray) totals = nullptr;
  if (!check_members(group))
    return false;
  for (unsigned i = 0; i < group->timeline->reads->len; i++) {
    const Read *reader = get_read(group->timeline, i);
    if (!may_see_subset(group, reader))
      continue;
    if (!totals)
      totals = list_totals(group, nullptr);
    if (!check_reader(group, reader, totals))
      return false;
  }
  return true;
}

static void check_groups(Execution *execution, const Timeline *timeline) {
  g_autoptr(GPtrArray) members = g_ptr_array_new();
  unsigned start = UINT_MAX;
  for (unsigned i = timeline->reads->len; i--;) {
    const Read *read = get_read(timeline, i);
    if (!read->counter.is_update)
      continue;
    g_ptr_array_insert(members, 0, (void *)read);
    start = MIN(start, read->counter.group);
    if (start < i)
      continue;
    if (members->len > 1 && !check_group(&(Group){execution, timeline, members})) {
      exploration_disable_counters(execution->exploration);
      return;
    }
    g_ptr_array_set_size(members, 0);
  }
}
