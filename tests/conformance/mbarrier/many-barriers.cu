// Only shared memory limits the number of barriers, and adjacent ones keep separate counts.
//
// RULE: mbarrier.placement, mbarrier.init-state
// REQUIRES: sm_80+
// RUN: %launch %s --block 32 --smem 8192

#include "gpusem.cuh"

extern "C" __global__ void test(unsigned *out) {
  extern __shared__ mbarrier bars[];
  constexpr unsigned count = 1024;

  for (unsigned i = threadIdx.x; i < count; i += blockDim.x)
    mbarrier_init(&bars[i], 1 + i % 3);
  __syncthreads();

  // In each round the lanes of one instruction arrive on 32 different barriers.
  for (unsigned round = 0; round < 3; round++) {
    for (unsigned i = threadIdx.x; i < count; i += blockDim.x) {
      if (round <= i % 3)
        mbarrier_arrive(&bars[i]);
      CHECK_EQ(mbarrier_test_wait(&bars[i], 0), round >= i % 3);
    }
  }
}
