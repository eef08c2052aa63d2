// A poll that answers false shows nothing, not even the writes of those that have already arrived.
//
// RULE: mbarrier.wait-acquires, mbarrier.test-wait-result
// REQUIRES: sm_80+
// RUN: %launch %s --block 64 -D COUNT=1
// RUN: %launch %s --block 64 -D COUNT=2 --expect race

#include "gpusem.cuh"

extern "C" __global__ void test(unsigned *out) {
  __shared__ mbarrier written;
  __shared__ unsigned message, arrived;

  if (threadIdx.x == 0) {
    poison(&message);
    arrived = 0;
    mbarrier_init(&written, COUNT);
  }
  __syncthreads();

  if (threadIdx.x == 32) {
    message = pattern(0);
    mbarrier_arrive(&written);
    store<scope::cta, order::relaxed>(&arrived, 1);
  } else if (threadIdx.x == 0) {
    WAIT_UNTIL(load<scope::cta, order::relaxed>(&arrived));
    WAIT_UNTIL(mbarrier_test_wait(&written, 0) == (COUNT == 1));
    CHECK_EQ(message, pattern(0));
  }
}
