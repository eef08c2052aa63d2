// elect.sync picks exactly one lane of each full warp, and tells every lane which.
//
// RULE: elect.one-leader
// REQUIRES: sm_90+
// RUN: %launch %s --block 32
// RUN: %launch %s --block 256

#include "gpusem.cuh"

extern "C" __global__ void test(unsigned *out) {
  election result = elect_with_lane();
  CHECK_TRUE(result.lane < 32);
  CHECK_EQ(__ballot_sync(all_lanes, result.won), 1u << result.lane);
}
