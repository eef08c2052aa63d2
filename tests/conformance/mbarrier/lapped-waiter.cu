// A waiter that sleeps through two phases finds its parity open again, and waits for ever.
//
// RULE: mbarrier.parity-result
// REQUIRES: sm_80+
// RUN: %launch %s --block 64 -D PHASES=1
// RUN: %launch %s --block 64 -D PHASES=2 --expect deadlock 2>&1 | FileCheck %s

#include "gpusem.cuh"

extern "C" __global__ void test(unsigned *out) {
  __shared__ mbarrier bar;

  if (threadIdx.x == 0) {
    mbarrier_init(&bar, 1);
    for (unsigned phase = 0; phase < PHASES; phase++) {
      mbarrier_arrive(&bar);
      mbarrier_wait(&bar, phase % 2);
    }
  }
  __syncthreads();

  if (threadIdx.x == 32) {
    // CHECK: lapped-waiter.cu:[[@LINE+1]]: deadlock: CTA (0,0,0) thread (32,0,0)
    mbarrier_wait(&bar, 0);
  }
}
