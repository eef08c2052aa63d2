// One thread that exits without arriving keeps the phase open for all the others.
//
// RULE: mbarrier.phase-needs-zero-pending
// REQUIRES: sm_80+
// RUN: %launch %s --block 64 -D LAST_ARRIVES=1
// RUN: %launch %s --block 64 -D LAST_ARRIVES=0 --expect deadlock 2>&1 | FileCheck %s

#include "gpusem.cuh"

extern "C" __global__ void test(unsigned *out) {
  __shared__ mbarrier bar;

  if (threadIdx.x == 0)
    mbarrier_init(&bar, blockDim.x);
  __syncthreads();

  if (threadIdx.x == blockDim.x - 1 && !LAST_ARRIVES)
    return;
  mbarrier_token token = mbarrier_arrive(&bar);
  // CHECK: missing-arrival.cu:[[@LINE+1]]: deadlock: CTA (0,0,0) thread (0,0,0)
  mbarrier_wait_token(&bar, token);
}
