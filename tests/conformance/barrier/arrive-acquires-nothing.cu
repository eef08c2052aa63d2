// An arrive passes data one way: its warp does not see what the waiting warp wrote.
//
// RULE: barrier.publishes, barrier.arrive-does-not-wait
// REQUIRES: sm_80+
// RUN: %launch %s --block 64 -D READER=barrier_sync
// RUN: %launch %s --block 64 -D READER=barrier_arrive --expect race

#include "gpusem.cuh"
#include "gpusem/named_barrier.cuh"

extern "C" __global__ void test(unsigned *out) {
  unsigned lane = lane_id();

  if (warp_rank() == 0) {
    out[lane] = pattern(lane);
    barrier_sync(1, 64);
  } else {
    __nanosleep(20000); // coming last makes the read look right on hardware
    READER(1, 64);
    CHECK_EQ(out[lane], pattern(lane));
  }
}
