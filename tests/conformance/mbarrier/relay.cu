// Visibility passes along a chain of barriers, provided that each link waits before it signals.
//
// RULE: mbarrier.wait-acquires, memory.causality-transitive
// REQUIRES: sm_80+
// RUN: %launch %s --block 96 -D WAIT_FIRST=1
// RUN: %launch %s --block 96 -D WAIT_FIRST=0 --expect race

#include "gpusem.cuh"

extern "C" __global__ void test(unsigned *out) {
  __shared__ mbarrier written, relayed;

  if (threadIdx.x == 0) {
    mbarrier_init(&written, 1);
    mbarrier_init(&relayed, 1);
  }
  __syncthreads();

  if (threadIdx.x == 64) {
    __nanosleep(20000); // so that a reader which came early would see zero
    *out = pattern(0);
    mbarrier_arrive(&written);
  } else if (threadIdx.x == 32) {
    if (WAIT_FIRST)
      mbarrier_wait(&written, 0);
    mbarrier_arrive(&relayed);
    mbarrier_wait(&written, 0);
  } else if (threadIdx.x == 0) {
    mbarrier_wait(&relayed, 0);
    CHECK_EQ(*out, pattern(0));
  }
}
