// A producer passes a new "empty" barrier by starting on parity 1, and would never pass on 0.
// The PTX ISA names no phase before the first, but common pipelines rely on it counting as ended.
//
// RULE: mbarrier.parity-result, mbarrier.init-state
// REQUIRES: sm_80+
// RUN: %launch %s --block 64 -D START=1
// RUN: %launch %s --block 64 -D START=0 --expect deadlock 2>&1 | FileCheck %s

#include "gpusem.cuh"

extern "C" __global__ void test(unsigned *out) {
  __shared__ mbarrier full, empty;
  __shared__ unsigned slot;

  if (threadIdx.x == 0) {
    poison(&slot);
    mbarrier_init(&full, 1);
    mbarrier_init(&empty, 1);
  }
  __syncthreads();

  for (unsigned item = 0; item < 4; item++) {
    if (threadIdx.x == 0) {
      // CHECK: producer-starts-on-parity-one.cu:[[@LINE+1]]: deadlock: CTA (0,0,0) thread (0,0,0)
      mbarrier_wait(&empty, (item + START) % 2);
      slot = pattern(item);
      mbarrier_arrive(&full);
    } else if (threadIdx.x == 32) {
      mbarrier_wait(&full, item % 2);
      CHECK_EQ(slot, pattern(item));
      mbarrier_arrive(&empty);
    }
  }
}
