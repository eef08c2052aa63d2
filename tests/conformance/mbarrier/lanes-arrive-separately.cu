// Each active lane of an arrival counts, with its own operand, and an inactive lane does not.
//
// RULE: mbarrier.arrive-decrements
// REQUIRES: sm_90+
// RUN: %launch %s --block 32

#include "gpusem.cuh"

extern "C" __global__ void test(unsigned *out) {
  __shared__ mbarrier bar;
  constexpr unsigned active = 0x8421f0a6, expected = 1000;

  if (threadIdx.x == 0)
    mbarrier_init(&bar, expected);
  __syncthreads();
  if (active >> threadIdx.x & 1)
    mbarrier_arrive(&bar, threadIdx.x + 1);
  __syncthreads();

  if (threadIdx.x == 0) {
    unsigned pending = expected;
    for (unsigned lane = 0; lane < 32; lane++)
      pending -= (active >> lane & 1) * (lane + 1);
    CHECK_EQ(mbarrier_pending_count(mbarrier_arrive_no_complete(&bar, 1)), pending);
  }
}
