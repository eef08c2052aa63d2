// Any lane of the mask may win, so which one does is only observed, and held to the baseline.
//
// RULE: elect.leader-unspecified
// REQUIRES: sm_90+
// RUN: %launch %s --block 32 --arg u32:0xffffffff
// RUN: %launch %s --block 32 --arg u32:0x00a00100

#include "gpusem.cuh"

extern "C" __global__ void test(unsigned mask) {
  if ((mask >> lane_id() & 1) == 0)
    return;
  election result = elect_with_lane(mask);
  CHECK_TRUE(mask >> result.lane & 1);
  if (result.won)
    printf("observed: lane %u wins\n", result.lane);
}
