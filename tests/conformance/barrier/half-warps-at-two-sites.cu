// The halves of a warp may not each run their own copy of an aligned barrier.
// Reported in facebookexperimental/triton#1040.
//
// RULE: barrier.aligned-divergence
// REQUIRES: sm_80+
// RUN: %launch %s --block 64 -D SITES=1
// RUN: %launch %s --block 64 -D SITES=2 --unbounded --expect undefined:barrier.aligned-divergence

#include "gpusem.cuh"

extern "C" __global__ void test(unsigned *out) {
  unsigned self = threadIdx.x;

  // The two spellings mean the same, and keep the compiler from merging the copies.
  if (lane_id() < 16) {
    out[self] = pattern(self);
    if (SITES == 2)
      asm volatile("bar.sync 0;" ::: "memory");
  } else {
    out[self] = ~pattern(self);
    if (SITES == 2)
      asm volatile("barrier.sync.aligned 0;" ::: "memory");
  }
  if (SITES == 1)
    __syncthreads();

  unsigned other = 63 - self;
  CHECK_EQ(out[other], other % 32 < 16 ? pattern(other) : ~pattern(other));
}
