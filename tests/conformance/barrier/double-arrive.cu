// A producer that runs two items ahead needs two barriers: it may not arrive twice in one round.
//
// RULE: barrier.no-double-arrive
// REQUIRES: sm_80+
// RUN: %launch %s --block 64 -D IDS=2
// RUN: %launch %s --block 64 -D IDS=1 --unbounded --expect undefined:barrier.no-double-arrive

#include "gpusem.cuh"
#include "gpusem/named_barrier.cuh"

extern "C" __global__ void test(unsigned *out) {
  unsigned lane = lane_id();

  if (warp_rank() == 0) {
    for (unsigned item = 0; item < 2; item++) {
      out[32 * item + lane] = pattern(lane, item);
      barrier_arrive(1 + item % IDS, 64);
    }
  }
  barrier_sync(0); // keeps the consumer behind

  if (warp_rank() == 1) {
    unsigned sum = 0;
    for (unsigned item = 0; item < 2; item++) {
      barrier_sync(1 + item % IDS, 64);
      sum += out[32 * item + lane];
    }
    CHECK_EQ(sum, pattern(lane, 0) + pattern(lane, 1));
  }
}
