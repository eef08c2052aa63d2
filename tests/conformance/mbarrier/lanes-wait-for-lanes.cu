// Lanes of one warp can wait for one another: a value passes down the warp, barrier by barrier.
//
// RULE: mbarrier.test-wait-result, mbarrier.wait-acquires
// REQUIRES: sm_80+
// RUN: %launch %s --block 8

#include "gpusem.cuh"

extern "C" __global__ void test(unsigned *out) {
  __shared__ mbarrier turn[8];
  __shared__ unsigned baton;
  unsigned self = threadIdx.x;

  mbarrier_init(&turn[self], 1);
  if (self == 7)
    baton = pattern(7);
  __syncthreads();

  if (self != 7)
    mbarrier_wait(&turn[self], 0);
  CHECK_EQ(baton, pattern(self));
  if (self != 0) {
    baton = pattern(self - 1);
    mbarrier_arrive(&turn[self - 1]);
  }
}
