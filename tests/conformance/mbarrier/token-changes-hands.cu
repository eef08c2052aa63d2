// A token is an ordinary value, which any thread can wait on after a shuffle or a load.
//
// RULE: mbarrier.test-wait-result, mbarrier.wait-acquires
// REQUIRES: sm_80+
// RUN: %launch %s --block 96

#include "gpusem.cuh"

extern "C" __global__ void test(unsigned *out) {
  __shared__ mbarrier written;
  __shared__ mbarrier_token posted;
  mbarrier_token token = {};

  if (threadIdx.x == 0) {
    mbarrier_init(&written, 2);
    posted = token = mbarrier_arrive(&written);
  }
  token.state = __shfl_sync(all_lanes, token.state, 0);
  __syncthreads();
  if (warp_rank() != 0)
    token = posted;
  CHECK_TRUE(!mbarrier_test_wait(&written, token));
  __syncthreads();

  if (threadIdx.x == 95) {
    *out = pattern(0);
    mbarrier_arrive(&written);
  }
  mbarrier_wait_token(&written, token);
  CHECK_EQ(*out, pattern(0));
}
