// Logical time.
#pragma once

#include "base/scramble.h"
#include "model/state/registers.h"

// A point in the execution of a thread or of an asynchronous operation. Epochs start at 1.
typedef struct {
  uint32_t slot, epoch;
} Stamp;

// One epoch of several neighboring slots: the lanes of a warp.
typedef struct {
  uint32_t first_slot; // a multiple of LANE_COUNT
  uint32_t epoch;
  LaneMask lanes;
} LaneStamp;

static inline LaneStamp stamp_to_lanes(Stamp stamp) {
  return (LaneStamp){stamp.slot / LANE_COUNT * LANE_COUNT, stamp.epoch,
                     1U << stamp.slot % LANE_COUNT};
}

static inline bool stamp_equals(Stamp a, Stamp b) {
  return a.slot == b.slot && a.epoch == b.epoch;
}

// `lanes` must not be empty.
static inline unsigned get_first_lane(LaneMask lanes) {
  return (unsigned)__builtin_ctz(lanes);
}

// `lanes` must have more than `index` lanes.
static inline unsigned get_nth_lane(LaneMask lanes, unsigned index) {
  for (; index; index--)
    lanes &= lanes - 1;
  return get_first_lane(lanes);
}

static inline unsigned count_lanes(LaneMask lanes) {
  return (unsigned)__builtin_popcount(lanes);
}

static inline bool has_several_lanes(LaneMask lanes) {
  return (lanes & (lanes - 1)) != 0;
}
