// A drop can't be undone: a thread that skips a round must arrive, or later phases end without it.
//
// RULE: mbarrier.drop-is-permanent, mbarrier.test-wait-result
// REQUIRES: sm_80+
// RUN: %launch %s --block 64 -D SKIP=mbarrier_arrive
// RUN: %launch %s --block 64 -D SKIP=mbarrier_arrive_drop --expect failure 2>&1 | FileCheck %s

#include "gpusem.cuh"

extern "C" __global__ void test(unsigned *out) {
  __shared__ mbarrier bar;

  if (threadIdx.x == 0)
    mbarrier_init(&bar, 2);
  __syncthreads();

  if (threadIdx.x == 32) {
    SKIP(&bar);
  } else if (threadIdx.x == 0) {
    mbarrier_wait_token(&bar, mbarrier_arrive(&bar));
    bool ended = mbarrier_test_wait(&bar, mbarrier_arrive(&bar));
    // CHECK: dropped-thread-returns.cu:[[@LINE+1]]: failure: CTA (0,0,0) thread (0,0,0): {{.*}}!ended
    CHECK_TRUE(!ended);
  }
  __syncthreads();

  if (threadIdx.x == 32)
    mbarrier_wait_token(&bar, mbarrier_arrive(&bar));
}
