// Bytes may be credited before they are announced: the tx-count goes negative and holds the phase.
//
// RULE: mbarrier.tx-range, mbarrier.complete-tx-subtracts, mbarrier.expect-tx-adds
// REQUIRES: sm_90+
// RUN: %launch %s

#include "gpusem.cuh"

extern "C" __global__ void test(unsigned *out) {
  __shared__ mbarrier bar;

  mbarrier_init(&bar, 2);
  mbarrier_complete_tx(&bar, 80);
  mbarrier_arrive_expect_tx(&bar, 80);
  CHECK_TRUE(!mbarrier_test_wait(&bar, 0));
  mbarrier_arrive(&bar);
  mbarrier_wait(&bar, 0);

  // Here the announcement that brings the tx-count back to 0 is also the last arrival.
  mbarrier_complete_tx(&bar, 80);
  mbarrier_arrive_expect_tx(&bar, 30);
  CHECK_TRUE(!mbarrier_test_wait(&bar, 1));
  mbarrier_arrive_expect_tx(&bar, 50);
  mbarrier_wait(&bar, 1);
}
