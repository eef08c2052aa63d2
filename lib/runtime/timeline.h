// The happens-before order of queued operations, as vector clocks.
//
// Each operation extends a chain whose last operation happens before it, or starts a new chain. So
// a clock is as long as the program's concurrency is wide, however many streams it has created.
#pragma once

#include <glib.h>
#include <stdint.h>

typedef struct {
  unsigned chain;
  uint64_t index; // in the chain, from 1
} Epoch;

// By chain, the index of the last operation that happens before. All zero is the empty clock.
typedef struct {
  uint64_t *indices;
  unsigned chain_count;
} Timeline;

void timeline_clear(Timeline *timeline);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Timeline, timeline_clear)

void timeline_join(Timeline *timeline, const Timeline *other);

static inline bool timeline_covers(const Timeline *timeline, Epoch epoch) {
  return epoch.chain < timeline->chain_count && timeline->indices[epoch.chain] >= epoch.index;
}

// Whether `timeline` covers all that happens before the operation at `epoch`, whose clock is `own`.
bool timeline_covers_predecessors(const Timeline *timeline, const Timeline *own, Epoch epoch);

// Adds a new operation after all of `timeline`. `latest` covers every operation, and gets it too.
Epoch timeline_advance(Timeline *timeline, Timeline *latest);
