// A compare-and-swap with a stale guess changes nothing and returns the value to try again with.
//
// RULE: memory.atomicity
// REQUIRES: sm_80+
// RUN: %launch %s --block 40 -D RETRY=1
// RUN: %launch %s --block 40 -D RETRY=0 --expect failure 2>&1 | FileCheck %s

#include "gpusem.cuh"

extern "C" __global__ void test(unsigned *out) {
  unsigned *counter = out;

  // Every thread holds the same guess, so exactly one first attempt succeeds.
  unsigned guess = load<scope::cta, order::relaxed>(counter);
  __syncthreads();
  // An attempt fails only when another thread's has succeeded.
  for (unsigned attempt = 0; attempt < (RETRY ? blockDim.x : 1); attempt++) {
    unsigned found = atomicCAS(counter, guess, guess + 3);
    if (found == guess)
      break;
    guess = found;
  }
  __syncthreads();

  if (threadIdx.x == 0) {
    // CHECK: compare-and-swap-retries.cu:[[@LINE+1]]: failure: {{.*}}expected 120{{.*}}, actual 3
    CHECK_EQ(*counter, 3 * blockDim.x);
  }
}
