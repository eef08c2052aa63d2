// An arrival may not count for more than is pending: the excess does not go to the next phase.
//
// RULE: mbarrier.count-range
// REQUIRES: sm_90+
// RUN: %launch %s -D COUNT=2
// RUN: %launch %s -D COUNT=3 --expect undefined:mbarrier.count-range

#include "gpusem.cuh"

extern "C" __global__ void test(unsigned *out) {
  __shared__ mbarrier bar;

  mbarrier_init(&bar, 3);
  mbarrier_arrive(&bar);
  CHECK_TRUE(!mbarrier_test_wait(&bar, 0));
  mbarrier_arrive(&bar, COUNT);
  mbarrier_wait(&bar, 0);
}
