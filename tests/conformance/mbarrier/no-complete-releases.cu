// A .noComplete arrival publishes earlier writes, even when a relaxed arrival ends the phase.
//
// RULE: mbarrier.wait-acquires, mbarrier.relaxed-orders-nothing
// REQUIRES: sm_90+
// RUN: %launch %s --block 64 -D WRITE_FIRST=1
// RUN: %launch %s --block 64 -D WRITE_FIRST=0 --expect race

#include "gpusem.cuh"

extern "C" __global__ void test(unsigned *out) {
  __shared__ mbarrier written;
  __shared__ unsigned message;

  if (threadIdx.x == 0) {
    poison(&message);
    mbarrier_init(&written, 32);
  }
  __syncthreads();

  if (threadIdx.x == 32) {
    if (WRITE_FIRST)
      message = pattern(0);
    mbarrier_arrive_no_complete(&written, 31);
    if (!WRITE_FIRST)
      message = pattern(0);
    mbarrier_arrive<scope::cta, order::relaxed>(&written);
  } else if (threadIdx.x == 0) {
    mbarrier_wait(&written, 0);
    CHECK_EQ(message, pattern(0));
  }
}
