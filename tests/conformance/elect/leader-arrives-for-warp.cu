// A leader's arrival covers its warp's writes only after a warp sync, as elect orders no memory.
//
// RULE: elect.one-leader, warp.sync-orders-memory, memory.causality-transitive
// REQUIRES: sm_90+
// RUN: %launch %s --block 64 -D SYNC=1
// RUN: %launch %s --block 64 -D SYNC=0 --expect race

#include "gpusem.cuh"

extern "C" __global__ void test(unsigned *out) {
  __shared__ mbarrier written;
  __shared__ unsigned words[64];

  block_poison(words, 64);
  if (threadIdx.x == 0)
    mbarrier_init(&written, blockDim.x / 32);
  __syncthreads();

  words[threadIdx.x] = pattern(threadIdx.x);
  if (SYNC)
    __syncwarp();
  if (elect())
    mbarrier_arrive(&written);
  mbarrier_wait(&written, 0);
  unsigned opposite = 63 - threadIdx.x;
  CHECK_EQ(words[opposite], pattern(opposite));
}
