// When only the lanes of a mask enter, the leader is one of them.
//
// RULE: elect.one-leader
// REQUIRES: sm_90+
// RUN: %launch %s --block 32 --arg u32:0x0000ff00
// RUN: %launch %s --block 32 --arg u32:0xaaaaaaaa
// RUN: %launch %s --block 32 --arg u32:0xfffffffe
// RUN: %launch %s --block 32 --arg u32:0x80000000

#include "gpusem.cuh"

extern "C" __global__ void test(unsigned mask) {
  bool won = false;
  if (mask >> lane_id() & 1) {
    election result = elect_with_lane(mask);
    won = result.won;
    CHECK_EQ(won, result.lane == lane_id());
  }
  CHECK_EQ(__popc(__ballot_sync(all_lanes, won)), 1);
}
