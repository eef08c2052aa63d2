// Lanes in different branches meet in shuffles and votes that have the same qualifiers and mask,
// each with its own operands.
//
// RULE: warp.collective-rendezvous
// REQUIRES: sm_80+
// RUN: %launch %s --block 32

#include "gpusem.cuh"

extern "C" __global__ void test(unsigned *out) {
  unsigned lane = lane_id();

  if (lane < 12) {
    CHECK_EQ(__shfl_sync(all_lanes, pattern(lane, 1), lane + 20), pattern(lane + 20, 2));
    CHECK_EQ(__ballot_sync(all_lanes, lane < 4), 0xf000000f);
  } else {
    __nanosleep(20000); // so that the others have to wait
    CHECK_EQ(__shfl_sync(all_lanes, pattern(lane, 2), lane % 12), pattern(lane % 12, 1));
    CHECK_EQ(__ballot_sync(all_lanes, lane >= 28), 0xf000000f);
  }
}
