// An arrival only releases: even the thread that ends the phase must wait before it reads.
//
// RULE: mbarrier.wait-acquires
// REQUIRES: sm_80+
// RUN: %launch %s --block 64 -D WAIT=1
// RUN: %launch %s --block 64 -D WAIT=0 --expect race

#include "gpusem.cuh"

extern "C" __global__ void test(unsigned *out) {
  __shared__ mbarrier written;
  __shared__ unsigned message, first_is_in;

  if (threadIdx.x == 0) {
    poison(&message);
    first_is_in = 0;
    mbarrier_init(&written, 2);
  }
  __syncthreads();

  if (threadIdx.x == 32) {
    message = pattern(0);
    mbarrier_arrive(&written);
    store<scope::cta, order::relaxed>(&first_is_in, 1);
  } else if (threadIdx.x == 0) {
    WAIT_UNTIL(load<scope::cta, order::relaxed>(&first_is_in));
    mbarrier_token token = mbarrier_arrive(&written);
    if (WAIT)
      mbarrier_wait_token(&written, token);
    CHECK_EQ(message, pattern(0));
  }
}
