// A barrier can't announce its own initialisation: other threads need a CTA barrier first.
//
// RULE: mbarrier.use-needs-live-object, barrier.publishes
// REQUIRES: sm_80+
// RUN: %launch %s --block 64 -D SYNC=1
// RUN: %launch %s --block 64 -D SYNC=0 --expect undefined:mbarrier.use-needs-live-object

#include "gpusem.cuh"

extern "C" __global__ void test(unsigned *out) {
  __shared__ mbarrier written;

  if (threadIdx.x == 0)
    mbarrier_init(&written, 1);
  if (SYNC)
    __syncthreads();

  if (threadIdx.x == 32) {
    *out = pattern(0);
    mbarrier_arrive(&written);
  } else if (threadIdx.x == 0) {
    mbarrier_wait(&written, 0);
    CHECK_EQ(*out, pattern(0));
  }
}
