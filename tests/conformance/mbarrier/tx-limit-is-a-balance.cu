// The limit applies to the bytes outstanding, so one phase may carry far more than 2^20 in all.
//
// RULE: mbarrier.tx-range, mbarrier.complete-tx-subtracts
// REQUIRES: sm_90+
// RUN: %launch %s

#include "gpusem.cuh"

extern "C" __global__ void test(unsigned *out) {
  __shared__ mbarrier bar;
  constexpr unsigned chunk = 700000;

  mbarrier_init(&bar, 1);
  mbarrier_arrive_expect_tx(&bar, 1); // this byte alone holds the phase between chunks
  for (unsigned i = 0; i < 8; i++) {
    mbarrier_expect_tx(&bar, chunk);
    mbarrier_complete_tx(&bar, chunk);
    CHECK_TRUE(!mbarrier_test_wait(&bar, 0));
  }
  mbarrier_complete_tx(&bar, 1);
  mbarrier_wait(&bar, 0);
}
