// The tx-count can reach 2^20-1, but neither one announcement nor the sum of two may pass it.
//
// RULE: mbarrier.tx-range, mbarrier.expect-tx-adds
// REQUIRES: sm_90+
// RUN: %launch %s --arg u32:1048575 --arg u32:0
// RUN: %launch %s --arg u32:1048576 --arg u32:0 --expect undefined:mbarrier.tx-range
// RUN: %launch %s --arg u32:524288 --arg u32:524287
// RUN: %launch %s --arg u32:524288 --arg u32:524288 --expect undefined:mbarrier.tx-range

#include "gpusem.cuh"

extern "C" __global__ void test(unsigned first, unsigned second) {
  __shared__ mbarrier bar;

  mbarrier_init(&bar, 1);
  mbarrier_expect_tx(&bar, first);
  mbarrier_arrive_expect_tx(&bar, second);
  mbarrier_complete_tx(&bar, first + second - 1);
  CHECK_TRUE(!mbarrier_test_wait(&bar, 0));
  mbarrier_complete_tx(&bar, 1);
  mbarrier_wait(&bar, 0);
}
