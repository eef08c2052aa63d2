// arrive.expect_tx counts as exactly one arrival, however many bytes it announces.
//
// RULE: mbarrier.arrive-expect-tx-order
// REQUIRES: sm_90+
// RUN: %launch %s -D BYTES=0
// RUN: %launch %s -D BYTES=2
// RUN: %launch %s -D BYTES=4096

#include "gpusem.cuh"

extern "C" __global__ void test(unsigned *out) {
  __shared__ mbarrier bar;

  mbarrier_init(&bar, 3);
  mbarrier_arrive_expect_tx(&bar, BYTES);
  if (BYTES != 0)
    mbarrier_complete_tx(&bar, BYTES);

  mbarrier_token second = mbarrier_arrive_no_complete(&bar, 1);
  CHECK_EQ(mbarrier_pending_count(second), 2);
  CHECK_TRUE(!mbarrier_test_wait(&bar, 0));
  mbarrier_arrive(&bar);
  mbarrier_wait(&bar, 0);
}
