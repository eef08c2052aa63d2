// Every token of a phase tests false while the phase is open, and true throughout the next one.
//
// RULE: mbarrier.test-wait-result
// REQUIRES: sm_80+
// RUN: %launch %s
// RUN: %launch %s --arch sm_80 --build jit

#include "gpusem.cuh"

extern "C" __global__ void test(unsigned *out) {
  __shared__ mbarrier bar;

  mbarrier_init(&bar, 2);
  mbarrier_token first = mbarrier_arrive(&bar);
  CHECK_TRUE(!mbarrier_test_wait(&bar, first));

  // The arrival that ends a phase still belongs to it.
  mbarrier_token last = mbarrier_arrive(&bar);
  CHECK_TRUE(mbarrier_test_wait(&bar, last));
  CHECK_TRUE(mbarrier_test_wait(&bar, first));

  mbarrier_token next = mbarrier_arrive(&bar);
  CHECK_TRUE(!mbarrier_test_wait(&bar, next));
  CHECK_TRUE(mbarrier_test_wait(&bar, first));
}
