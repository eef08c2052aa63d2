// arrive.expect_tx announces its bytes before it arrives, so as the last arrival it ends nothing.
//
// RULE: mbarrier.arrive-expect-tx-order, mbarrier.phase-needs-zero-tx
// REQUIRES: sm_90+
// RUN: %launch %s

#include "gpusem.cuh"

extern "C" __global__ void test(unsigned *out) {
  __shared__ mbarrier bar;

  mbarrier_init(&bar, 1);
  mbarrier_token token = mbarrier_arrive_expect_tx(&bar, 100);
  CHECK_TRUE(!mbarrier_test_wait(&bar, token));
  mbarrier_complete_tx(&bar, 99);
  CHECK_TRUE(!mbarrier_test_wait(&bar, token));
  mbarrier_complete_tx(&bar, 1);
  mbarrier_wait_token(&bar, token);
}
