// Concurrent .noComplete arrivals are atomic: no two see the same pending count, and none is lost.
//
// RULE: mbarrier.pending-count-value, mbarrier.arrive-decrements
// REQUIRES: sm_80+
// RUN: %launch %s --block 128

#include "gpusem.cuh"

extern "C" __global__ void test(unsigned *out) {
  __shared__ mbarrier bar;

  if (threadIdx.x == 0)
    mbarrier_init(&bar, blockDim.x + 1);
  __syncthreads();

  unsigned ticket = mbarrier_pending_count(mbarrier_arrive_no_complete(&bar, 1)) - 2;
  CHECK_TRUE(ticket < blockDim.x);
  atomicAdd(&out[ticket], 1);
  __syncthreads();
  CHECK_EQ(out[threadIdx.x], 1);
}
