// Bytes credited ahead of their announcement may take the tx-count to -(2^20-1), and no lower.
//
// RULE: mbarrier.tx-range
// REQUIRES: sm_90+
// RUN: %launch %s --arg u32:1048575
// RUN: %launch %s --arg u32:1048576 --expect undefined:mbarrier.tx-range

#include "gpusem.cuh"

extern "C" __global__ void test(unsigned bytes) {
  __shared__ mbarrier bar;

  mbarrier_init(&bar, 2);
  mbarrier_complete_tx(&bar, bytes - 1);
  mbarrier_complete_tx(&bar, 1);
  mbarrier_arrive_expect_tx(&bar, bytes - 1);
  CHECK_TRUE(!mbarrier_test_wait(&bar, 0));
  mbarrier_arrive_expect_tx(&bar, 1);
  mbarrier_wait(&bar, 0);
}
