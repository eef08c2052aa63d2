// A wait consumes nothing, so a consumer that keeps its parity takes the same item twice.
//
// RULE: mbarrier.parity-result
// REQUIRES: sm_80+
// RUN: %launch %s --block 64 -D FLIP=1
// RUN: %launch %s --block 64 -D FLIP=0 --expect failure 2>&1 | FileCheck %s

#include "gpusem.cuh"

extern "C" __global__ void test(unsigned *out) {
  __shared__ mbarrier full;
  __shared__ unsigned slot;

  if (threadIdx.x == 0) {
    poison(&slot);
    mbarrier_init(&full, 1);
  }

  // An item comes on every other tick, and the consumer looks once on each.
  unsigned parity = 0, taken = 0;
  for (unsigned tick = 0; tick < 6; tick++) {
    __syncthreads();
    if (threadIdx.x == 32 && tick % 2 == 0) {
      slot = 70 + tick / 2;
      mbarrier_arrive(&full);
    }
    __syncthreads();
    if (threadIdx.x == 0 && mbarrier_test_wait(&full, parity)) {
      // CHECK: parity-not-flipped.cu:[[@LINE+2]]: failure: CTA (0,0,0) thread (0,0,0):
      // CHECK-SAME: actual 70
      CHECK_EQ(slot, 70 + taken);
      CHECK_EQ(tick, 2 * taken);
      taken++;
      parity ^= FLIP;
    }
  }
  if (threadIdx.x == 0)
    CHECK_EQ(taken, 3);
}
