// pending_count may not be given the token of an ordinary arrival.
//
// RULE: mbarrier.pending-count-token
// REQUIRES: sm_80+
// RUN: %launch %s -D NO_COMPLETE=1
// RUN: %launch %s -D NO_COMPLETE=0 --expect undefined:mbarrier.pending-count-token

#include "gpusem.cuh"

extern "C" __global__ void test(unsigned *out) {
  __shared__ mbarrier bar;

  mbarrier_init(&bar, 37);
  mbarrier_token token = NO_COMPLETE ? mbarrier_arrive_no_complete(&bar, 1) : mbarrier_arrive(&bar);
  CHECK_EQ(mbarrier_pending_count(token), 37);
}
