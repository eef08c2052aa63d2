// A relaxed arrival and a relaxed wait pass data only with a fence on each side.
//
// RULE: mbarrier.relaxed-orders-nothing, memory.fence-message-passing
// REQUIRES: sm_90+
// RUN: %launch %s --block 64 -D WRITER_FENCE=1 -D READER_FENCE=1
// RUN: %launch %s --block 64 -D WRITER_FENCE=0 -D READER_FENCE=1 --expect race
// RUN: %launch %s --block 64 -D WRITER_FENCE=1 -D READER_FENCE=0 --expect race

#include "gpusem.cuh"

extern "C" __global__ void test(unsigned *out) {
  __shared__ mbarrier written;
  __shared__ unsigned message;

  if (threadIdx.x == 0) {
    poison(&message);
    mbarrier_init(&written, 1);
  }
  __syncthreads();

  if (threadIdx.x == 32) {
    message = pattern(0);
    if (WRITER_FENCE)
      fence<scope::cta>();
    mbarrier_arrive<scope::cta, order::relaxed>(&written);
  } else if (threadIdx.x == 0) {
    WAIT_UNTIL(mbarrier_test_wait<scope::cta, order::relaxed>(&written, 0));
    if (READER_FENCE)
      fence<scope::cta>();
    CHECK_EQ(message, pattern(0));
  }
}
