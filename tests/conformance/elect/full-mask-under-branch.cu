// A full-mask elect.sync under a one-thread branch waits for lanes that never come.
// Reported as cutlass#2365, whose cause is inferred.
//
// RULE: elect.one-leader
// REQUIRES: sm_90+
// RUN: %launch %s --block 64 -D ENTERING=32
// RUN: %launch %s --block 64 -D ENTERING=1 --unbounded --expect deadlock \
// RUN:   %if model %{ 2>&1 | FileCheck %s %}

#include "gpusem.cuh"

extern "C" __global__ void test(unsigned *out) {
  __shared__ mbarrier written;

  if (threadIdx.x == 0)
    mbarrier_init(&written, 1);
  __syncthreads();

  // CHECK: full-mask-under-branch.cu:[[@LINE+1]]: deadlock: CTA (0,0,0) thread (0,0,0)
  if (threadIdx.x < ENTERING && elect()) {
    *out = pattern(0);
    mbarrier_arrive(&written);
  }
  mbarrier_wait(&written, 0);
  CHECK_EQ(*out, pattern(0));
}
