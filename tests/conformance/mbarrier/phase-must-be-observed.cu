// Some wait must see a phase end before anyone arrives in the next.
//
// RULE: mbarrier.phase-must-be-observed
// REQUIRES: sm_80+
// RUN: %launch %s -D OBSERVE=1
// RUN: %launch %s -D OBSERVE=0 --expect undefined:mbarrier.phase-must-be-observed

#include "gpusem.cuh"

extern "C" __global__ void test(unsigned *out) {
  __shared__ mbarrier bar;

  mbarrier_init(&bar, 1);
  mbarrier_arrive(&bar);
  if (OBSERVE)
    mbarrier_wait(&bar, 0);
  mbarrier_arrive(&bar);
  mbarrier_wait(&bar, 1);
  CHECK_TRUE(!mbarrier_test_wait(&bar, 0));
}
