// Threads that have exited cast no vote, so a count can't be compared with the size of the block.
//
// RULE: barrier.red-result, barrier.exit-releases
// REQUIRES: sm_80+
// RUN: %launch %s --block 96 --arg u32:64 -D RETURN_EARLY=0
// RUN: %launch %s --block 96 --arg u32:64 -D RETURN_EARLY=1 --expect failure 2>&1 | FileCheck %s

#include "gpusem.cuh"

extern "C" __global__ void test(unsigned items) {
  if (RETURN_EARLY && threadIdx.x >= items)
    return;

  unsigned finished = __syncthreads_count(true);
  if (threadIdx.x == 0) {
    // CHECK: exited-threads-do-not-vote.cu:[[@LINE+1]]: failure: CTA (0,0,0) thread (0,0,0): {{.*}}actual 64
    CHECK_EQ(finished, blockDim.x);
  }
}
