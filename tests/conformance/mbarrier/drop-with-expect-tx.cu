// arrive_drop.expect_tx holds this phase for its bytes, and later ones expect one arrival fewer.
//
// RULE: mbarrier.arrive-expect-tx-order, mbarrier.drop-is-permanent
// REQUIRES: sm_90+
// RUN: %launch %s

#include "gpusem.cuh"

extern "C" __global__ void test(unsigned *out) {
  __shared__ mbarrier bar;

  mbarrier_init(&bar, 3);
  mbarrier_arrive(&bar, 2);
  mbarrier_arrive_drop_expect_tx(&bar, 48);
  CHECK_TRUE(!mbarrier_test_wait(&bar, 0));
  mbarrier_complete_tx(&bar, 48);
  mbarrier_wait(&bar, 0);

  for (unsigned phase = 1; phase < 3; phase++) {
    mbarrier_arrive(&bar);
    CHECK_TRUE(!mbarrier_test_wait(&bar, phase % 2));
    mbarrier_arrive(&bar);
    mbarrier_wait(&bar, phase % 2);
  }
}
