// A .noComplete drop may be the last arrival, provided that outstanding bytes keep the phase open.
//
// RULE: mbarrier.nocomplete-must-not-complete, mbarrier.phase-needs-zero-tx
// REQUIRES: sm_90+
// RUN: %launch %s -D BYTES_FIRST=0
// RUN: %launch %s -D BYTES_FIRST=1 --expect undefined:mbarrier.nocomplete-must-not-complete

#include "gpusem.cuh"

extern "C" __global__ void test(unsigned *out) {
  __shared__ mbarrier bar;

  mbarrier_init(&bar, 3);
  mbarrier_arrive_expect_tx(&bar, 32);
  if (BYTES_FIRST)
    mbarrier_complete_tx(&bar, 32);
  mbarrier_token token = mbarrier_arrive_drop_no_complete(&bar, 2);
  CHECK_EQ(mbarrier_pending_count(token), 2);
  if (!BYTES_FIRST) {
    CHECK_TRUE(!mbarrier_test_wait(&bar, token));
    mbarrier_complete_tx(&bar, 32);
  }
  mbarrier_wait_token(&bar, token);
}
