// A phase ends only when the pending count and the tx-count are both 0, whichever gets there last.
//
// RULE: mbarrier.phase-needs-zero-pending, mbarrier.phase-needs-zero-tx
// REQUIRES: sm_90+
// RUN: %launch %s

#include "gpusem.cuh"

extern "C" __global__ void test(unsigned *out) {
  __shared__ mbarrier bar;
  // Every order of two arrivals (a set bit) and two deliveries (a clear one).
  const unsigned orders[] = {0b0011, 0b0101, 0b0110, 0b1001, 0b1010, 0b1100};

  mbarrier_init(&bar, 2);
  unsigned parity = 0;
  for (unsigned steps : orders) {
    mbarrier_expect_tx(&bar, 96);
    for (unsigned step = 0; step < 4; step++) {
      CHECK_TRUE(!mbarrier_test_wait(&bar, parity));
      if (steps >> step & 1)
        mbarrier_arrive(&bar);
      else
        mbarrier_complete_tx(&bar, 48);
    }
    mbarrier_wait(&bar, parity);
    parity ^= 1;
  }
}
