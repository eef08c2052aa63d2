// A mask yields the same leader every time, whichever lane comes last and whatever ran between.
//
// RULE: elect.repeatable
// REQUIRES: sm_90+
// RUN: %launch %s --block 32

#include "gpusem.cuh"

extern "C" __global__ void test(unsigned *out) {
  unsigned leader = elect_with_lane().lane;

  for (unsigned latecomer = 0; latecomer < 32; latecomer += 5) {
    if (lane_id() == latecomer) {
      CHECK_TRUE(elect(1u << latecomer));
      __nanosleep(2000);
    }
    election again = elect_with_lane();
    CHECK_EQ(again.lane, leader);
    CHECK_EQ(again.won, lane_id() == leader);
  }
}
