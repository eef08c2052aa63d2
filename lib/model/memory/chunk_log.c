#include "model/memory/chunk_log.h"

#include <string.h>

// Whether `set` has a chunk that is in `other`, or with an `inversion` of all ones, that is not.
static inline bool has_common_chunk(const ChunkSet *set, const ChunkSet *other, uint8_t inversion) {
  uint8_t common = 0;
  for (unsigned i = 0; i < PAGE_LINES; i++)
    common |= set->by_line[i] & (other->by_line[i] ^ inversion);
  return common != 0;
}

bool attempt_covers(const Attempt *attempt, const AccessClass *class, LaneStamp stamp) {
  SufficientClocks clocks = race_get_sufficient_clocks(attempt, class);
  stamp.lanes = clock_find_uncovered(clocks.first, stamp);
  return !stamp.lanes || !clock_find_uncovered(clocks.second, stamp);
}

bool chunk_writes_add(ChunkWrites *writes, const Attempt *attempt, const AccessClass *class,
                      LaneStamp stamp) {
  if (writes->count &&
      memcmp(&writes->writes[writes->count - 1].stamp, &stamp, sizeof stamp) == 0 &&
      memcmp(&writes->writes[writes->count - 1].class, class, sizeof *class) == 0)
    return true;
  if (!attempt_covers(attempt, class, stamp))
    return false;
  if (writes->count == G_N_ELEMENTS(writes->writes)) {
    writes->is_complete = false;
    writes->count = 0;
  }
  writes->writes[writes->count].class = *class;
  writes->writes[writes->count++].stamp = stamp;
  return true;
}

// False if the log has its maximum size.
static bool make_room(ShadowPage *page, BlockPool *pool) {
  // Each capacity nearly fills a block of the pool.
  enum { MIN_CAPACITY = 3, GROWTH_FACTOR = 4, MAX_CAPACITY = 48 };
  ChunkLog *old = page->chunk_log;
  if (old && (old->count < old->capacity || old->capacity == MAX_CAPACITY))
    return old->count < old->capacity;
  uint32_t capacity = old ? GROWTH_FACTOR * old->capacity : MIN_CAPACITY;
  page->chunk_log = pool_allocate(pool, chunk_log_get_bytes(capacity));
  memcpy(page->chunk_log, old ? old : &(ChunkLog){}, chunk_log_get_bytes(old ? old->count : 0));
  page->chunk_log->capacity = capacity;
  if (old)
    pool_release(pool, old, chunk_log_get_bytes(old->capacity));
  return true;
}

static bool is_ordered(const Attempt *attempt, const ChunkLog *log, const ChunkSet *chunks,
                       ChunkWrites *writes) {
  for (const ChunkAccess *earlier = log->entries; earlier < log->entries + log->count; earlier++) {
    if ((earlier->class.type == ACCESS_READ && attempt->access->type == ACCESS_READ) ||
        !has_common_chunk(&earlier->chunks, chunks, 0))
      continue;
    LaneStamp stamp = stamp_to_lanes(earlier->stamp);
    if (!(writes ? chunk_writes_add(writes, attempt, &earlier->class, stamp)
                 : attempt_covers(attempt, &earlier->class, stamp)))
      return false;
  }
  return true;
}

// Whether the two accesses differ at most in their chunks and in their epochs.
static bool has_same_source(const ChunkAccess *a, const ChunkAccess *b) {
  return a->stamp.slot == b->stamp.slot && memcmp(&a->origin, &b->origin, sizeof a->origin) == 0 &&
         memcmp(&a->class, &b->class, sizeof a->class) == 0;
}

// Removes the chunks of `own` from the entries that it supersedes: all for a write, and for a read
// those of the same source.
static void forget_superseded(ChunkLog *log, const ChunkAccess *own) {
  uint32_t kept_count = 0;
  for (ChunkAccess *earlier = log->entries; earlier < log->entries + log->count; earlier++) {
    if (own->class.type == ACCESS_WRITE ||
        (has_same_source(earlier, own) && earlier->stamp.epoch <= own->stamp.epoch)) {
      if (!has_common_chunk(&earlier->chunks, &own->chunks, UINT8_MAX))
        continue;
      for (unsigned i = 0; i < PAGE_LINES; i++)
        earlier->chunks.by_line[i] &= (uint8_t)~own->chunks.by_line[i];
    }
    if (earlier != &log->entries[kept_count++])
      log->entries[kept_count - 1] = *earlier;
  }
  log->count = kept_count;
}

static void append_entry(ChunkLog *log, const ChunkAccess *own) {
  ChunkAccess *last = log->count ? &log->entries[log->count - 1] : nullptr;
  if (!last || last->stamp.epoch != own->stamp.epoch || !has_same_source(last, own)) {
    log->entries[log->count++] = *own;
    return;
  }
  for (unsigned i = 0; i < PAGE_LINES; i++)
    last->chunks.by_line[i] |= own->chunks.by_line[i];
  last->chunks.lines |= own->chunks.lines;
}

bool chunk_log_access(const Attempt *attempt, uint64_t page_index, const ChunkSet *chunks,
                      ChunkWrites *writes) {
  const Actor *actor = attempt->actor;
  ShadowPage *page = region_get_page(attempt->location.region, page_index);
  if ((chunks->lines & (page->recent_lines | page->retained_lines | page->logged.accessed)) ||
      !make_room(page, actor->machine->pool))
    return false;
  ChunkLog *log = page->chunk_log;
  ChunkAccess own = {race_classify_attempt(attempt), actor->origin, actor->stamp, *chunks};
  bool is_write = attempt->access->type == ACCESS_WRITE;
  if (chunks->lines & (is_write ? page->chunk_lines : log->written_lines)) {
    if (!is_ordered(attempt, log, chunks, writes))
      return false;
    forget_superseded(log, &own);
  }
  append_entry(log, &own);
  page->chunk_lines |= chunks->lines;
  log->written_lines |= is_write ? chunks->lines : 0;
  return true;
}
