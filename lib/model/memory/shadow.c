#include "model/memory/shadow.h"

#include "model/memory/access_log.h"
#include "model/memory/assumptions.h"
#include "model/memory/chunk_log.h"
#include "model/memory/race.h"
#include "model/memory/runs.h"
#include "model/memory/store_role.h"
#include "model/state/operands.h"
#include "model/state/vector_target.h"

#include <string.h>

// How many of the `remaining` bytes from `offset` on lie in its line.
static unsigned get_size_in_line(uint64_t offset, uint64_t remaining) {
  return (unsigned)MIN(remaining, LINE_BYTES - offset % LINE_BYTES);
}

static bool is_weak_store(const AccessClass *class) {
  return class->type == ACCESS_WRITE && class->scope == PTX_SCOPE_NONE && !class->kind &&
         class->tag != TAG_OVERWRITTEN;
}

// False if the group has no conflict with `bytes`, whatever the clocks say.
ALWAYS_INLINE bool may_conflict(const Attempt *attempt, const AccessGroup *group, ByteMask bytes) {
  const Actor *actor = attempt->actor;
  if ((group->class.type == ACCESS_READ && attempt->access->type == ACCESS_READ) ||
      !(group->bytes & bytes) ||
      (attempt->access->noncoherent ? actor->cta->grid->start : actor_get_view(actor))
                  ->ended_grids >>
              group->class.grid_index &
          1)
    return false;
  if (group->class.scope == PTX_SCOPE_NONE)
    return true;
  PtxScope scope = race_get_mutual_scope(attempt, &group->class);
  return scope < group->spread ||
         !scope_includes(scope, actor->cta, machine_get_cta(actor->machine, group->first_thread));
}

// Fast path: true if `clock` covers every record of the group. The group remembers that.
ALWAYS_INLINE bool is_group_covered(AccessGroup *group, const Clock *clock) {
  bool is_weak = group->class.scope == PTX_SCOPE_NONE;
  if (!clock || !is_weak)
    return false;
  if (group->covered_by == clock->id)
    return true;
  for (uint32_t i = group->list.count; i--;)
    if (clock_find_uncovered(clock, group->list.records[i].stamp))
      return false;
  group->covered_by = clock->id;
  return true;
}

// Whether each of the bytes that both records have was accessed by the same lane in both.
static inline bool is_by_same_lanes(const LaneRecord *earlier, const LaneRecord *own,
                                    unsigned lane_bytes) {
  if (earlier->stamp.first_slot != own->stamp.first_slot || earlier->stride != own->stride)
    return false;
  if (!own->stride)
    return earlier->stamp.lanes == own->stamp.lanes && !has_several_lanes(own->stamp.lanes);
  return own->base >= earlier->base &&
         (unsigned)(own->base - earlier->base) + lane_bytes <= own->stride;
}

// The lanes of `earlier` that overlap `own`, and that `clocks` do not show to be ordered before it.
ALWAYS_INLINE LaneMask find_unordered_lanes(const LaneRecord *earlier, const LaneRecord *own,
                                            unsigned lane_bytes, const SufficientClocks *clocks) {
  if (!(earlier->bytes & own->bytes) ||
      (clocks->includes_own_lane && is_by_same_lanes(earlier, own, lane_bytes)))
    return 0;
  LaneStamp stamp = earlier->stamp;
  stamp.lanes = clock_find_uncovered(clocks->first, stamp);
  if (stamp.lanes && clocks->second)
    stamp.lanes = clock_find_uncovered(clocks->second, stamp);
  LaneMask unordered = stamp.lanes ? stamp.lanes & record_find_lanes(earlier, own->bytes) : 0;
  // One lane stands for all of the record that only a hardware assumption may order.
  if (unordered && (clocks->assumed[0] || clocks->assumed[1])) {
    stamp.lanes = unordered;
    stamp.lanes = clock_find_uncovered(clocks->assumed[0], stamp);
    stamp.lanes = clock_find_uncovered(clocks->assumed[1], stamp);
    LaneMask assumed = unordered & ~stamp.lanes;
    unordered = stamp.lanes | (assumed & -assumed);
  }
  bool is_own_lane = unordered && !has_several_lanes(unordered) && clocks->includes_own_lane &&
                     stamp.first_slot == own->stamp.first_slot &&
                     record_find_lanes(own, earlier->bytes) == unordered;
  return is_own_lane ? 0 : unordered;
}

// A conflict of an attempt in one line.
typedef struct {
  ByteMask bytes; // 0 if there is none
  const AccessGroup *group;
  Record record;
  Conflict conflict;
} Collision;

// Calls race_check for each lane of `earlier` that the fast paths leave in doubt. Returns the first
// collision outside `excused`.
static inline Collision find_collision_in_record(const Attempt *attempt, const AccessGroup *group,
                                                 const LaneRecord *earlier, const LaneRecord *own,
                                                 ByteMask excused, const SufficientClocks *clocks) {
  FOR_EACH_LANE (lane, find_unordered_lanes(earlier, own, 0, clocks)) {
    Collision collision = {record_get_lane_bytes(earlier, lane) & own->bytes & ~excused, group,
                           record_select_lane(earlier, lane), CONFLICT_NONE};
    if (collision.bytes &&
        (collision.conflict = race_check(attempt, &group->class, &collision.record)))
      return collision;
  }
  return (Collision){};
}

// The same for the records of a group, latest first.
static Collision find_collision(const Attempt *attempt, AccessGroup *group, const LaneRecord *own,
                                ByteMask excused) {
  SufficientClocks clocks = race_get_sufficient_clocks(attempt, &group->class);
  if (is_group_covered(group, clocks.first))
    return (Collision){};
  for (uint32_t i = group->list.count; i--;) {
    if (!(group->list.records[i].bytes & own->bytes))
      continue;
    Collision collision =
        find_collision_in_record(attempt, group, &group->list.records[i], own, excused, &clocks);
    if (collision.bytes)
      return collision;
  }
  return (Collision){};
}

// The bytes in which the attempt is ordered after a weak store. If several threads have stored the
// same value concurrently, a read needs to be ordered after only one.
static ByteMask find_ordered_store_bytes(const Attempt *attempt, const Line *line, ByteMask bytes) {
  ByteMask ordered = 0;
  for (const AccessGroup *group = line->groups; group; group = group->next) {
    for (uint32_t i = is_weak_store(&group->class) ? group->list.count : 0; i--;) {
      const LaneRecord *earlier = &group->list.records[i];
      ByteMask open = earlier->bytes & bytes & ~ordered;
      FOR_EACH_LANE (lane, open ? record_find_lanes(earlier, open) : 0) {
        Record record = record_select_lane(earlier, lane);
        if (race_check(attempt, &group->class, &record) == CONFLICT_NONE)
          ordered |= record_get_lane_bytes(earlier, lane) & bytes;
      }
    }
  }
  return ordered;
}

// Whether the two stores would write equal values for any input. Only the schedule `inputs` can tell.
static bool may_repeat(const Attempt *attempt, const Record *earlier) {
  const Actor *actor = attempt->actor;
  if (actor->warp->coinciding_lanes >> actor->origin.thread % WARP_SIZE & 1)
    return false;
  const ModelModule *module =
      machine_get_cta(actor->machine, earlier->origin.thread)->grid->shape->module;
  if (!actor->machine->repeated_store)
    actor->machine->repeated_store =
        store_get_role(module, earlier->origin.instruction) != STORE_ROLE_CONSTANT ||
        store_get_role(actor->cta->grid->shape->module, actor->origin.instruction) !=
            STORE_ROLE_CONSTANT;
  if (attempt->access->scope == PTX_SCOPE_NONE)
    actor_report_assumption(actor, ASSUMPTION_SAME_VALUE, &earlier->origin);
  return true;
}

// Whether stores of the two classes may be concurrent if they write equal values.
static bool are_repeatable(const AccessClass *a, const AccessClass *b) {
  return (is_weak_store(a) && is_weak_store(b)) ||
         (a->volatile_kind >= VOLATILE_STORE && b->volatile_kind >= VOLATILE_STORE);
}

// The bytes in which a store that changes nothing only repeats a concurrent store of another thread.
static ByteMask find_repeated_bytes(const Attempt *attempt, const Line *line,
                                    const AccessClass *class, const LaneRecord *own) {
  ByteMask repeated = 0;
  for (AccessGroup *group = line->groups; group; group = group->next) {
    while (are_repeatable(class, &group->class) &&
           may_conflict(attempt, group, own->bytes & ~repeated)) {
      Collision collision = find_collision(attempt, group, own, repeated);
      if (!collision.bytes || !may_repeat(attempt, &collision.record))
        break;
      repeated |= collision.bytes;
    }
  }
  return repeated;
}

// Reports each instruction of the group that conflicts with the attempt outside `excused`, so that
// one finding, which may be suppressed, hides no other.
static void report_collisions(const Attempt *attempt, const AccessGroup *group,
                              const LaneRecord *own, ByteMask excused) {
  SufficientClocks clocks = race_get_sufficient_clocks(attempt, &group->class);
  Origin reported = {};
  attempt->actor->machine->steps += 1 + group->list.count / 16;
  for (uint32_t i = group->list.count; i--;) {
    const LaneRecord *earlier = &group->list.records[i];
    if (earlier->origin.instruction == reported.instruction &&
        earlier->origin.call_line == reported.call_line)
      continue;
    Collision collision = find_collision_in_record(attempt, group, earlier, own, excused, &clocks);
    if (!collision.bytes)
      continue;
    Attempt exact = *attempt;
    exact.location.offset -= exact.location.offset % LINE_BYTES;
    exact.location.offset += byte_mask_get_first(collision.bytes);
    race_report(&exact, &group->class, &collision.record, collision.conflict);
    reported = earlier->origin;
  }
}

// Returns whether the attempt has a conflict.
static bool check_line(const Attempt *attempt, const Line *line, const LaneRecord *own,
                       ByteMask repeated) {
  bool has_conflict = false;
  for (AccessGroup *group = line->groups; group; group = group->next) {
    ByteMask excused = repeated;
    if (!may_conflict(attempt, group, own->bytes & ~excused) ||
        !find_collision(attempt, group, own, excused).bytes)
      continue;
    if (attempt->access->type == ACCESS_READ && is_weak_store(&group->class)) {
      excused = find_ordered_store_bytes(attempt, line, own->bytes);
      if (!find_collision(attempt, group, own, excused).bytes)
        continue;
    }
    report_collisions(attempt, group, own, excused);
    has_conflict = true;
  }
  return has_conflict;
}

static void invalidate_store_histories(const Attempt *attempt, const Line *line, ByteMask bytes,
                                       bool changes) {
  const Access *access = attempt->access;
  unsigned first = byte_mask_get_first(bytes), last = byte_mask_get_last(bytes);
  for (unsigned word = first / MAX_FLAG_BYTES * MAX_FLAG_BYTES / FLAG_WORD_BYTES;
       word <= last / FLAG_WORD_BYTES; word++) {
    for (Flag *flag = line->flags[word]; flag; flag = flag->next) {
      if (flag->offset > last || flag->offset + flag->size <= first)
        continue;
      bool is_in_history =
          access->observed.epoch && flag->offset == first && flag->size == access->size;
      if (!is_in_history)
        flag_invalidate_history(flag, access->scope == PTX_SCOPE_NONE);
      if (changes)
        watchers_notify(attempt->actor->machine, &flag->watchers);
    }
  }
}

// Checks and records the bytes of the access from `begin` to `end`.
static bool access_lines(const Actor *actor, Location location, const Access *access, bool changes,
                         uint64_t begin, uint64_t end) {
  Machine *machine = actor->machine;
  Attempt attempt = {actor, location, access};
  AccessClass class = race_classify_attempt(&attempt);
  LaneRecord own = actor_create_record(actor);
  own.observed = access->observed;
  // An exhaustive search may put a strong store before others, so `changes` does not compare it with them.
  bool may_be_equal =
      are_repeatable(&class, &class) && (!changes || (machine->controller && class.volatile_kind));
  for (uint64_t done = begin; done < end;) {
    attempt.location = location_plus(location, done);
    unsigned size = get_size_in_line(attempt.location.offset, end - done);
    Line *line = location_get_line(attempt.location, machine);
    own.bytes = byte_mask_of_range(attempt.location.offset % LINE_BYTES, size);
    ByteMask repeated = may_be_equal ? find_repeated_bytes(&attempt, line, &class, &own) : 0;
    machine->depends_on_timing |= repeated != 0;
    bool has_conflict =
        !machine->options.ignore_ordering && check_line(&attempt, line, &own, repeated);
    if (has_conflict && machine->stopped)
      return false;
    if (access->type == ACCESS_WRITE && access->scope == PTX_SCOPE_NONE && has_conflict)
      line_forget_after_race(line, machine, own.bytes & ~repeated);
    else if (access->type == ACCESS_WRITE && access->scope == PTX_SCOPE_NONE)
      line_forget_bytes(line, own.bytes & ~repeated);
    if (access->type != ACCESS_READ && line->flags)
      invalidate_store_histories(&attempt, line, own.bytes, changes);
    line_add_record(line, machine, actor->cta, &class, &own);
    done += size;
  }
  return true;
}

bool shadow_access(const Actor *actor, Location location, const Access *access, bool changes) {
  Attempt attempt = {actor, location, access};
  if (!chunk_log_accepts(&attempt))
    return access_lines(actor, location, access, changes, 0, access->size);
  for (uint64_t begin = 0, end = 0; begin < access->size; begin = end) {
    uint64_t page_index = (location.offset + begin) / SHADOW_PAGE_BYTES;
    ChunkSet chunks = {};
    while (end < access->size && (location.offset + end) / SHADOW_PAGE_BYTES == page_index) {
      unsigned size = get_size_in_line(location.offset + end, access->size - end);
      chunk_set_add(&chunks, location.offset + end, size);
      end += size;
    }
    if (!chunk_log_access(&attempt, page_index, &chunks, nullptr) &&
        !access_lines(actor, location, access, changes, begin, end))
      return false;
  }
  return true;
}

void shadow_check_read(const Actor *actor, Location location, const Access *access) {
  if (actor->machine->options.ignore_ordering)
    return;
  LaneRecord own = actor_create_record(actor);
  own.bytes = byte_mask_of_range(location.offset % LINE_BYTES, (unsigned)access->size);
  check_line(&(Attempt){actor, location, access}, location_get_line(location, actor->machine), &own,
             0);
}

// Whether the latest record has the slots and the epoch of `stamp`, which no clock covers yet.
static inline bool ends_in_epoch(const RecordList *list, LaneStamp stamp) {
  return list->count && list->records[list->count - 1].stamp.first_slot == stamp.first_slot &&
         list->records[list->count - 1].stamp.epoch == stamp.epoch;
}

// Fast path: true if no record of the line can conflict with `own`.
ALWAYS_INLINE bool is_ordered_by_fast_path(const Attempt *attempt, const Line *line,
                                           const LaneRecord *own) {
  for (AccessGroup *group = line->groups; group; group = group->next) {
    if (!may_conflict(attempt, group, own->bytes))
      continue;
    SufficientClocks clocks = race_get_sufficient_clocks(attempt, &group->class);
    if ((group->covered_by || !ends_in_epoch(&group->list, own->stamp)) &&
        is_group_covered(group, clocks.first))
      continue;
    for (uint32_t i = 0; i < group->list.count; i++)
      if (find_unordered_lanes(&group->list.records[i], own, (unsigned)attempt->access->size,
                               &clocks))
        return false;
  }
  return true;
}

// Checks and records the accesses of `mask`, whose lanes all have the view of the attempt's actor.
// Returns the lanes that it rejects, and adds the number of runs to `*steps`.
ALWAYS_INLINE LaneMask check_runs(const Attempt *attempt, LaneMask mask, const uint32_t *offsets,
                                  uint64_t *steps) {
  const Actor *actor = attempt->actor;
  bool writes = attempt->access->type != ACCESS_READ;
  AccessClass class = race_classify_attempt(attempt);
  LaneRecord own = actor_create_record(actor);
  uint32_t first_thread = actor->origin.thread - actor->origin.thread % WARP_SIZE;
  RunSplitter splitter = {offsets, (unsigned)attempt->access->size, .is_read = !writes};
  LaneMask rejected = 0;
  for (LaneMask rest = mask; rest; rest &= ~own.stamp.lanes) {
    unsigned first = get_first_lane(rest);
    splitter_take_run(&splitter, rest, &own);
    own.origin.thread = first_thread + first;
    Line *line = region_get_line(attempt->location.region, actor->machine, offsets[first]);
    ++*steps;
    if ((writes && line->flags) || !is_ordered_by_fast_path(attempt, line, &own)) {
      rejected |= own.stamp.lanes;
      continue;
    }
    if (writes)
      line_forget_bytes(line, own.bytes);
    line_add_record(line, actor->machine, actor->cta, &class, &own);
  }
  return rejected;
}

VECTOR_TARGET static LaneMask check_runs_with_vectors(const Attempt *attempt, LaneMask mask,
                                                      const uint32_t *offsets, uint64_t *steps) {
  return check_runs(attempt, mask, offsets, steps);
}

static LaneMask access_runs(const Attempt *attempt, LaneMask mask, const uint32_t *offsets,
                            uint64_t *steps) {
  return HOST_HAS_VECTOR_TARGET ? check_runs_with_vectors(attempt, mask, offsets, steps)
                                : check_runs(attempt, mask, offsets, steps);
}

// For the lanes of `mask`, which share one order.
[[gnu::noinline]] static LaneMask access_thread_runs(const Lanes *lanes, LaneMask mask,
                                                     const LaneLocations *locations,
                                                     const Access *access) {
  // Any one of the lanes stands for all.
  Thread thread = lanes_get_thread(lanes, get_first_lane(mask));
  Attempt attempt = {&thread.actor, {.region = locations->region}, access};
  return access_runs(&attempt, mask, locations->offsets, &lanes->warp->steps);
}

LaneMask shadow_access_lanes(const Lanes *lanes, const LaneLocations *locations,
                             const Access *access) {
  g_assert((access->scope == PTX_SCOPE_NONE || access->type == ACCESS_READ) &&
           !locations->region->original);
  bool may_log = locations->is_affine && access->scope == PTX_SCOPE_NONE &&
                 !lanes->warp->machine->discards_load;
  LaneMask rejected = 0;
  FOR_EACH_ORDER (order, lanes->warp, lanes->mask) {
    LaneMask mask = order->lanes & lanes->mask;
    if (may_log)
      mask = access_log_add(lanes, mask, locations, access);
    if (mask)
      rejected |= access_thread_runs(lanes, mask, locations, access);
  }
  return rejected;
}

LaneMask shadow_access_agent_lanes(const Actor *actor, LaneMask mask, Region *region,
                                   const uint32_t *offsets, const Access *access) {
  g_assert(actor->kind && access->scope == PTX_SCOPE_NONE && !region->original);
  return access_runs(&(Attempt){actor, {.region = region}, access}, mask, offsets,
                     &actor->machine->steps);
}

void shadow_forget(Machine *machine, Location location, uint64_t size) {
  for (uint64_t done = 0, part; done < size; done += part) {
    Location start = location_plus(location, done);
    part = get_size_in_line(start.offset, size - done);
    line_forget_bytes(location_get_line(start, machine),
                      byte_mask_of_range(start.offset % LINE_BYTES, (unsigned)part));
  }
}

// A record whose `observed` stamp is set for only some of its bytes is split in two.
static void visit_group(AccessGroup *group, BlockPool *pool, ByteMask bytes,
                        void (*visit)(Record *write, void *data), void *data) {
  g_autoptr(GArray) remainders = nullptr;
  for (uint32_t i = 0; i < group->list.count; i++) {
    LaneRecord *record = &group->list.records[i];
    LaneRecord before = *record;
    FOR_EACH_LANE (lane, record->bytes & bytes ? record_find_lanes(record, bytes) : 0) {
      Record write = record_select_lane(record, lane);
      if (record_get_lane_bytes(record, lane) & bytes)
        visit(&write, data);
      record->observed = write.observed;
    }
    if (stamp_equals(record->observed, before.observed) || !(before.bytes & ~bytes))
      continue;
    record->bytes &= bytes;
    before.bytes &= ~bytes;
    if (!remainders)
      remainders = g_array_new(false, false, sizeof(LaneRecord));
    g_array_append_val(remainders, before);
  }
  for (unsigned i = 0; remainders && i < remainders->len; i++)
    record_list_add(&group->list, pool, &g_array_index(remainders, LaneRecord, i));
}

static void visit_records(Machine *machine, Location location, uint64_t size,
                          bool (*selects)(const AccessClass *class),
                          void (*visit)(Record *record, void *data), void *data) {
  for (uint64_t done = 0, part; done < size; done += part) {
    Location start = location_plus(location, done);
    part = get_size_in_line(start.offset, size - done);
    ByteMask bytes = byte_mask_of_range(start.offset % LINE_BYTES, (unsigned)part);
    for (AccessGroup *group = location_get_line(start, machine)->groups; group; group = group->next)
      if ((group->bytes & bytes) && selects(&group->class))
        visit_group(group, machine->pool, bytes, visit, data);
  }
}

static bool is_current_write(const AccessClass *class) {
  return class->type != ACCESS_READ && class->tag != TAG_OVERWRITTEN;
}

static bool is_read(const AccessClass *class) {
  return class->type == ACCESS_READ;
}

static bool is_volatile_data_load(const AccessClass *class) {
  return class->type == ACCESS_READ && class->volatile_kind;
}

void shadow_visit_writes(Machine *machine, Location location, uint64_t size,
                         void (*visit)(Record *write, void *data), void *data) {
  visit_records(machine, location, size, is_current_write, visit, data);
}

void shadow_visit_reads(Machine *machine, Location location, uint64_t size,
                        void (*visit)(Record *read, void *data), void *data) {
  visit_records(machine, location, size, is_read, visit, data);
}

void shadow_visit_data_loads(Machine *machine, Location location, uint64_t size,
                             void (*visit)(Record *load, void *data), void *data) {
  visit_records(machine, location, size, is_volatile_data_load, visit, data);
}
