// When a drop is the last arrival, the phase that it opens already expects one arrival fewer.
//
// RULE: mbarrier.drop-is-permanent, mbarrier.phase-rearms
// REQUIRES: sm_80+
// RUN: %launch %s

#include "gpusem.cuh"

extern "C" __global__ void test(unsigned *out) {
  __shared__ mbarrier bar;

  mbarrier_init(&bar, 6);
  for (unsigned expected = 6; expected > 1; expected--) {
    CHECK_EQ(mbarrier_pending_count(mbarrier_arrive_no_complete(&bar, expected - 1)), expected);
    mbarrier_wait_token(&bar, mbarrier_arrive_drop(&bar));
  }
  CHECK_TRUE(mbarrier_test_wait(&bar, mbarrier_arrive(&bar)));
}
