// match.any splits a warp by value, into masks that can go straight into another collective.
//
// RULE: warp.match-result, warp.redux-result
// REQUIRES: sm_80+
// RUN: %launch %s --block 32

#include "gpusem.cuh"

// Groups of uneven size, scattered over the warp, and one lane on its own.
__device__ unsigned key(unsigned lane) {
  return pattern(lane == 13 ? 99 : lane * lane % 7);
}

extern "C" __global__ void test(unsigned *out) {
  unsigned lane = lane_id(), peers = 0, sum = 0;

  for (unsigned other = 0; other < 32; other++) {
    if (key(other) == key(lane)) {
      peers |= 1u << other;
      sum += pattern(other, 1);
    }
  }
  unsigned matched = __match_any_sync(all_lanes, key(lane));
  CHECK_EQ(matched, peers);
  CHECK_EQ(__reduce_add_sync(matched, pattern(lane, 1)), sum);
}
