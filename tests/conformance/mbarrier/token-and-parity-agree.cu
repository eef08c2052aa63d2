// Tokens and parities give the same answers, also after more phases than a small counter holds.
//
// RULE: mbarrier.test-wait-result, mbarrier.parity-result
// REQUIRES: sm_80+
// RUN: %launch %s

#include "gpusem.cuh"

extern "C" __global__ void test(unsigned *out) {
  __shared__ mbarrier bar;

  mbarrier_init(&bar, 2);
  for (unsigned phase = 0; phase < 600; phase++) {
    mbarrier_token token = mbarrier_arrive(&bar);
    CHECK_TRUE(!mbarrier_test_wait(&bar, token));
    CHECK_TRUE(!mbarrier_test_wait(&bar, phase % 2));
    mbarrier_arrive(&bar);
    CHECK_TRUE(mbarrier_test_wait(&bar, token));
    CHECK_TRUE(mbarrier_test_wait(&bar, phase % 2));
  }
}
