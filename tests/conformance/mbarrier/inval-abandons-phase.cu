// A barrier may be invalidated in mid-phase, and its successor inherits no arrival, drop or bytes.
//
// RULE: mbarrier.inval-frees-word, mbarrier.init-state
// REQUIRES: sm_90+
// RUN: %launch %s

#include "gpusem.cuh"

extern "C" __global__ void test(unsigned *out) {
  __shared__ mbarrier bar;

  mbarrier_init(&bar, 4);
  mbarrier_arrive_drop(&bar);
  mbarrier_arrive_expect_tx(&bar, 4096);
  mbarrier_inval(&bar);

  mbarrier_init(&bar, 4);
  for (unsigned parity = 0; parity < 2; parity++) {
    CHECK_EQ(mbarrier_pending_count(mbarrier_arrive_no_complete(&bar, 3)), 4);
    mbarrier_arrive(&bar);
    mbarrier_wait(&bar, parity);
  }
}
