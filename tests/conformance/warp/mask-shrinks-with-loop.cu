// A ballot on the loop's condition gives the lanes that stay in it a mask for their collectives.
//
// RULE: warp.vote-result, warp.redux-result, warp.collective-rendezvous
// REQUIRES: sm_80+
// RUN: %launch %s --block 32

#include "gpusem.cuh"

__device__ unsigned trips(unsigned lane) {
  return lane * 5 % 7;
}

extern "C" __global__ void test(unsigned *out) {
  unsigned lane = lane_id(), mask = all_lanes;

  for (unsigned trip = 0;; trip++) {
    mask = __ballot_sync(mask, trip < trips(lane));
    if (trip == trips(lane))
      break;
    unsigned expected = 0;
    for (unsigned other = 0; other < 32; other++)
      expected += trip < trips(other) ? pattern(other, trip) : 0;
    CHECK_EQ(__reduce_add_sync(mask, pattern(lane, trip)), expected);
  }
  // Lanes that left early wait here while the others go on with narrower masks.
  CHECK_EQ(__reduce_add_sync(all_lanes, lane), 496);
}
