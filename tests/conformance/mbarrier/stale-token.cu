// A token may not be waited on once a second phase has ended since its arrival.
//
// RULE: mbarrier.wait-operand-valid
// REQUIRES: sm_80+
// RUN: %launch %s -D TOKEN=newer
// RUN: %launch %s -D TOKEN=older --expect undefined:mbarrier.wait-operand-valid

#include "gpusem.cuh"

extern "C" __global__ void test(unsigned *out) {
  __shared__ mbarrier bar;

  mbarrier_init(&bar, 1);
  mbarrier_token older = mbarrier_arrive(&bar);
  mbarrier_wait_token(&bar, older);
  mbarrier_token newer = mbarrier_arrive(&bar);
  mbarrier_wait_token(&bar, newer);
  CHECK_TRUE(mbarrier_test_wait(&bar, TOKEN));
}
