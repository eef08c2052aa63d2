// try_wait gives up with false on a phase that stays open, and answers true once it has ended.
//
// RULE: mbarrier.try-wait-may-time-out, mbarrier.wait-acquires
// REQUIRES: sm_90+
// RUN: %launch %s --block 64

#include "gpusem.cuh"

extern "C" __global__ void test(unsigned *out) {
  __shared__ mbarrier written;
  __shared__ unsigned message;

  if (threadIdx.x == 0) {
    poison(&message);
    mbarrier_init(&written, 1);
    CHECK_TRUE(!mbarrier_try_wait_for(&written, 0, 1000));
  }
  __syncthreads();

  if (threadIdx.x == 32) {
    __nanosleep(20000); // long enough for some of the waiter's tries to run out
    message = pattern(0);
    mbarrier_arrive(&written);
  } else if (threadIdx.x == 0) {
    WAIT_UNTIL(mbarrier_try_wait_for(&written, 0, 1000));
    CHECK_EQ(message, pattern(0));
    CHECK_TRUE(mbarrier_try_wait(&written, 0));
  }
}
