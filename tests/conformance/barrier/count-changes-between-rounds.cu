// A barrier remembers nothing of a finished round, so the next can have fewer warps.
//
// RULE: barrier.sync-waits, barrier.publishes
// REQUIRES: sm_80+
// RUN: %launch %s --block 256

#include "gpusem.cuh"
#include "gpusem/named_barrier.cuh"

extern "C" __global__ void test(unsigned *out) {
  __shared__ unsigned sums[256];
  unsigned self = threadIdx.x;

  // A tree of sums, in which half of the warps leave after each round.
  sums[self] = pattern(self);
  for (unsigned threads = 256; threads > 32 && self < threads; threads /= 2) {
    barrier_sync(1, threads);
    if (self < threads / 2)
      sums[self] += sums[self + threads / 2];
  }
  barrier_sync(0);

  unsigned expected = 0;
  for (unsigned i = lane_id(); i < 256; i += 32)
    expected += pattern(i);
  CHECK_EQ(sums[lane_id()], expected);
}
