// try_wait, the tx operations and a counted arrival that can end the phase all need sm_90.
//
// RULE: mbarrier.sm90-forms
// REQUIRES: sm_90+
// RUN: %launch %s
// RUN: %launch %s --arch sm_80 --expect rejected 2>&1 | FileCheck %s

#include "gpusem.cuh"

extern "C" __global__ void test(unsigned *out) {
  __shared__ mbarrier bar;

  mbarrier_init(&bar, 2);
  // CHECK-DAG: expect_tx{{.*}} requires .target sm_90 or higher
  mbarrier_expect_tx(&bar, 16);
  // CHECK-DAG: count{{.*}} requires .target sm_90 or higher
  mbarrier_arrive(&bar, 2);
  CHECK_TRUE(!mbarrier_test_wait(&bar, 0));
  // CHECK-DAG: complete_tx{{.*}} requires .target sm_90 or higher
  mbarrier_complete_tx(&bar, 16);
  // CHECK-DAG: try_wait{{.*}} requires .target sm_90 or higher
  CHECK_TRUE(mbarrier_try_wait(&bar, 0));
}
