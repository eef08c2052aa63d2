// When one lane arrives for each warp, the barrier must count warps and not threads.
//
// RULE: mbarrier.arrive-decrements, mbarrier.phase-needs-zero-pending, memory.causality-transitive
// REQUIRES: sm_80+
// RUN: %launch %s --block 96 -D COUNT=3
// RUN: %launch %s --block 96 -D COUNT=96 --expect deadlock 2>&1 | FileCheck %s

#include "gpusem.cuh"

extern "C" __global__ void test(unsigned *out) {
  __shared__ mbarrier written;

  if (threadIdx.x == 0)
    mbarrier_init(&written, COUNT);
  __syncthreads();

  out[threadIdx.x] = pattern(threadIdx.x);
  __syncwarp();
  if (lane_id() == 31)
    mbarrier_arrive(&written);

  if (threadIdx.x == 0) {
    // CHECK: one-arrival-for-each-warp.cu:[[@LINE+1]]: deadlock: CTA (0,0,0) thread (0,0,0)
    mbarrier_wait(&written, 0);
    for (unsigned i = 0; i < blockDim.x; i++)
      CHECK_EQ(out[i], pattern(i));
  }
}
