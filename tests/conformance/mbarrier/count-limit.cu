// A barrier can expect up to 2^20-1 arrivals, and no more.
//
// RULE: mbarrier.count-range, mbarrier.init-state
// REQUIRES: sm_80+
// RUN: %launch %s --arg u32:1048575
// RUN: %launch %s --arg u32:1048576 --expect undefined:mbarrier.count-range

#include "gpusem.cuh"

extern "C" __global__ void test(unsigned count) {
  __shared__ mbarrier bar;

  mbarrier_init(&bar, count);
  for (unsigned parity = 0; parity < 2; parity++) {
    mbarrier_arrive_no_complete(&bar, count - 1);
    CHECK_TRUE(!mbarrier_test_wait(&bar, parity));
    mbarrier_arrive(&bar);
    mbarrier_wait(&bar, parity);
  }
}
