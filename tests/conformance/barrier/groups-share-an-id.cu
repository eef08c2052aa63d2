// A barrier counts warps without asking which, so two groups with one id can pair up wrongly.
// Reported in flashinfer#4533.
//
// RULE: barrier.sync-waits, barrier.publishes
// REQUIRES: sm_80+
// RUN: %launch %s --block 128 -D IDS=2
// RUN: %launch %s --block 128 -D IDS=1 --expect race

#include "gpusem.cuh"
#include "gpusem/named_barrier.cuh"

extern "C" __global__ void test(unsigned *out) {
  unsigned self = threadIdx.x, partner = self ^ 64, group = warp_rank() % 2;

  // The first warps of the two groups then meet each other.
  if (self >= 64)
    __nanosleep(20000);
  out[self] = pattern(self);
  barrier_sync(1 + group % IDS, 64);
  CHECK_EQ(out[partner], pattern(partner));
}
