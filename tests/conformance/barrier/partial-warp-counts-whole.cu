// Arrivals are marked by warp, so a block of 40 threads fills a count of 64, and casts 40 votes.
//
// RULE: barrier.sync-waits, barrier.red-result
// REQUIRES: sm_80+
// RUN: %launch %s --block 40

#include "gpusem.cuh"
#include "gpusem/named_barrier.cuh"

extern "C" __global__ void test(unsigned *out) {
  unsigned self = threadIdx.x;

  out[self] = pattern(self);
  barrier_sync(1, 64);
  unsigned seen = out[39 - self];
  CHECK_EQ(barrier_popc(2, 64, true), 40);
  CHECK_EQ(seen, pattern(39 - self));
}
