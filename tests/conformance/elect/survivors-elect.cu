// Once its leader has exited, the rest of a warp can elect another, down to the last lane.
//
// RULE: elect.one-leader
// REQUIRES: sm_90+
// RUN: %launch %s --block 32

#include "gpusem.cuh"

extern "C" __global__ void test(unsigned *out) {
  unsigned remaining = all_lanes;

  for (unsigned round = 0; round < 32; round++) {
    election result = elect_with_lane(remaining);
    CHECK_TRUE(result.lane < 32 && remaining >> result.lane & 1);
    CHECK_EQ(result.won, result.lane == lane_id());
    CHECK_EQ(__ballot_sync(remaining, result.won), 1u << result.lane);
    if (result.won)
      return;
    remaining &= ~(1u << result.lane);
  }
  CHECK_EQ(remaining >> lane_id() & 1, 0);
}
