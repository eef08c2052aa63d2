#include "model/memory/chunks.h"

#include "model/memory/access.h"
#include "model/memory/mbarrier_object.h"
#include "model/memory/peer.h"
#include "model/memory/race.h"
#include "model/state/observer.h"

static const Access READ = {.type = ACCESS_READ, .size = CHUNK_BYTES};

// Whether the attempt's clocks cover every write to `bytes`. Adds those writes to `writes`.
static bool check_line(const Attempt *attempt, const Line *line, ByteMask bytes,
                       ChunkWrites *writes) {
  for (const AccessGroup *group = line->groups; group; group = group->next) {
    for (uint32_t i = 0; group->class.type != ACCESS_READ && i < group->list.count; i++) {
      const LaneRecord *record = &group->list.records[i];
      if ((record->bytes & bytes) &&
          !chunk_writes_add(writes, attempt, &group->class, record->stamp))
        return false;
    }
  }
  return true;
}

static bool holds_plain_data(const Cta *cta, uint32_t offset) {
  return offset >= SHARED_FIRST_OFFSET &&
         (offset >= cta->mbarrier_end || offset + CHUNK_BYTES <= cta->mbarrier_begin ||
          !cta_find_live_mbarrier(cta, offset, CHUNK_BYTES));
}

// The shadow state of a pipeline's stages does not fit the cache. These loads can overlap, since
// nothing waits for them.
static void prefetch_lines(Region *shared, Machine *machine, const uint32_t *offsets,
                           unsigned chunk_count) {
  for (unsigned i = 0; i < chunk_count; i += 2) {
    const AccessGroup *group = region_get_line(shared, machine, offsets[i])->groups;
    for (; group; group = group->next)
      __builtin_prefetch(group->list.records + group->list.count - (group->list.count != 0));
  }
}

// Fast path: checks and records the reads a line at a time. False, with no report, if any is in doubt.
static bool read_by_line(const Attempt *attempt, const uint32_t *offsets, unsigned chunk_count,
                         ChunkWrites *writes) {
  const Actor *actor = attempt->actor;
  Region *shared = attempt->location.region;
  AccessClass class = race_classify_attempt(attempt);
  LaneRecord own = actor_create_record(actor);
  prefetch_lines(shared, actor->machine, offsets, chunk_count);
  for (unsigned i = 0; i < chunk_count;) {
    uint32_t first = offsets[i];
    for (own.bytes = 0; i < chunk_count && offsets[i] / LINE_BYTES == first / LINE_BYTES; i++) {
      if (!holds_plain_data(shared->cta, offsets[i]))
        return false;
      own.bytes |= byte_mask_of_range(offsets[i] % LINE_BYTES, CHUNK_BYTES);
    }
    Line *line = region_get_line(shared, actor->machine, first);
    if (!check_line(attempt, line, own.bytes, writes))
      return false;
    line_add_record(line, actor->machine, actor->cta, &class, &own);
    actor->machine->steps++;
  }
  return true;
}

// The same a page at a time, for the pages whose chunk log accepts the reads.
static bool read_by_page(const Attempt *attempt, const uint32_t *offsets, unsigned chunk_count,
                         ChunkWrites *writes) {
  const Cta *cta = attempt->location.region->cta;
  writes->is_complete = true;
  writes->count = 0;
  for (unsigned first = 0, end = 0; first < chunk_count; first = end) {
    uint32_t page_index = offsets[first] / SHADOW_PAGE_BYTES, line = UINT32_MAX, run_count = 0;
    ChunkSet chunks = {};
    bool may_log = chunk_log_accepts(attempt);
    for (; end < chunk_count && offsets[end] / SHADOW_PAGE_BYTES == page_index; end++) {
      may_log &= holds_plain_data(cta, offsets[end]);
      chunk_set_add(&chunks, offsets[end], CHUNK_BYTES);
      run_count += offsets[end] / LINE_BYTES != line;
      line = offsets[end] / LINE_BYTES;
    }
    if (may_log && chunk_log_access(attempt, page_index, &chunks, writes))
      attempt->actor->machine->steps += run_count;
    else if (!read_by_line(attempt, offsets + first, end - first, writes))
      return false;
  }
  return true;
}

static bool are_writes_covered(const Attempt *attempt, const ChunkWrites *writes) {
  for (unsigned i = 0; i < writes->count; i++)
    if (!attempt_covers(attempt, &writes->writes[i].class, writes->writes[i].stamp))
      return false;
  return true;
}

bool memory_read_chunks(const Actor *actor, Region *shared, const uint32_t *offsets,
                        unsigned chunk_count, ChunkWrites *writes) {
  g_assert(actor->kind && shared->cta);
  Attempt attempt = {actor, {shared, 0, shared->bytes}, &READ};
  if (chunk_count && !actor->machine->probing && !is_observed(actor->machine)) {
    if (!peer_check_access(actor, shared->cta, &READ))
      return false;
    if (writes->is_complete ? are_writes_covered(&attempt, writes)
                            : read_by_page(&attempt, offsets, chunk_count, writes))
      return true;
    writes->is_complete = false;
  }
  for (unsigned i = 0; i < chunk_count; i++)
    if (!memory_access(actor, location_plus(attempt.location, offsets[i]), &READ))
      return false;
  return true;
}
