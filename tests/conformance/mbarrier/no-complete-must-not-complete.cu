// A .noComplete arrival may be any but the one that ends the phase.
//
// RULE: mbarrier.nocomplete-must-not-complete
// REQUIRES: sm_80+
// RUN: %launch %s -D LAST=0
// RUN: %launch %s -D LAST=1 --expect undefined:mbarrier.nocomplete-must-not-complete

#include "gpusem.cuh"

extern "C" __global__ void test(unsigned *out) {
  __shared__ mbarrier bar;

  mbarrier_init(&bar, 5);
  if (LAST)
    mbarrier_arrive(&bar);
  mbarrier_token token = mbarrier_arrive_no_complete(&bar, 4);
  if (!LAST) {
    CHECK_TRUE(!mbarrier_test_wait(&bar, token));
    mbarrier_arrive(&bar);
  }
  mbarrier_wait_token(&bar, token);
}
