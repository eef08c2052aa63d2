// A barrier must expect someone: counting whole warps gives 0 in a block smaller than a warp.
//
// RULE: mbarrier.count-range
// REQUIRES: sm_80+
// RUN: %launch %s --block 32
// RUN: %launch %s --block 16 --expect undefined:mbarrier.count-range

#include "gpusem.cuh"

extern "C" __global__ void test(unsigned *out) {
  __shared__ mbarrier bar;

  if (threadIdx.x == 0) {
    mbarrier_init(&bar, blockDim.x / 32);
    CHECK_TRUE(!mbarrier_test_wait(&bar, 0));
    mbarrier_arrive(&bar);
    mbarrier_wait(&bar, 0);
  }
}
