// A coarser shadow state for the weak accesses of the async proxy, which cover whole 16-byte chunks. One
// entry stands for all that an agent has accessed in a page. It accepts an access only if its clocks
// cover the earlier ones, and becomes records when one of its lines needs an exact check.
#pragma once

#include "model/memory/race.h"
#include "model/ordering/agent.h"

// The writes that some chunks hold. Starts as all zero.
typedef struct {
  bool is_complete;
  unsigned count;
  struct {
    AccessClass class;
    LaneStamp stamp;
  } writes[64];
} ChunkWrites;

// Whether the attempt's clocks cover the earlier access at `stamp`, which then has no conflict with it.
bool attempt_covers(const Attempt *attempt, const AccessClass *class, LaneStamp stamp);

// As attempt_covers for a write, which it adds to `writes` if it is covered.
bool chunk_writes_add(ChunkWrites *writes, const Attempt *attempt, const AccessClass *class,
                      LaneStamp stamp);

// Whether the attempt is of a kind that chunk_log_access takes.
static inline bool chunk_log_accepts(const Attempt *attempt) {
  const Access *access = attempt->access;
  return attempt->actor->kind && attempt->actor->kind->async_proxy &&
         access->scope == PTX_SCOPE_NONE && access->type != ACCESS_UPDATE &&
         !access->observed.epoch && !attempt->location.region->original &&
         (attempt->location.offset | access->size) % CHUNK_BYTES == 0;
}

// Checks and logs the attempt's access to `chunks` of a page of its region. False, with no report and
// no entry, if it needs the exact check. A read adds to `writes` unless that is nullptr.
bool chunk_log_access(const Attempt *attempt, uint64_t page_index, const ChunkSet *chunks,
                      ChunkWrites *writes);
