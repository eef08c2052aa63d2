// A token belongs to the barrier that gave it, even when another is in the very same state.
//
// RULE: mbarrier.wait-operand-valid
// REQUIRES: sm_80+
// RUN: %launch %s -D TOKEN=of_second
// RUN: %launch %s -D TOKEN=of_first --expect undefined:mbarrier.wait-operand-valid

#include "gpusem.cuh"

extern "C" __global__ void test(unsigned *out) {
  __shared__ mbarrier first, second;

  mbarrier_init(&first, 1);
  mbarrier_init(&second, 1);
  mbarrier_token of_first = mbarrier_arrive(&first);
  mbarrier_token of_second = mbarrier_arrive(&second);
  CHECK_TRUE(mbarrier_test_wait(&first, of_first));
  CHECK_TRUE(mbarrier_test_wait(&second, of_second));
  CHECK_TRUE(mbarrier_test_wait(&second, TOKEN));
}
