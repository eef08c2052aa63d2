// A barrier that expects too few arrivals ends its phase before the last contribution is in.
//
// RULE: mbarrier.init-state, mbarrier.phase-needs-zero-pending
// REQUIRES: sm_80+
// RUN: %launch %s --block 96 -D COUNT=3
// RUN: %launch %s --block 96 -D COUNT=2 --expect failure 2>&1 | FileCheck %s

#include "gpusem.cuh"

extern "C" __global__ void test(unsigned *out) {
  __shared__ mbarrier added;
  __shared__ unsigned sum;

  if (threadIdx.x == 0) {
    sum = 0;
    mbarrier_init(&added, COUNT);
  }

  // The warps take turns, so the moment at which the phase ends does not depend on timing.
  for (unsigned turn = 0; turn < 3; turn++) {
    __syncthreads();
    if (threadIdx.x == 32 * turn) {
      sum += 100 + turn;
      if (mbarrier_test_wait(&added, mbarrier_arrive(&added)))
        *out += sum;
    }
  }
  __syncthreads();

  if (threadIdx.x == 0) {
    // CHECK: count-too-low.cu:[[@LINE+1]]: failure: CTA (0,0,0) thread (0,0,0): {{.*}}actual 201
    CHECK_EQ(*out, 303);
  }
}
