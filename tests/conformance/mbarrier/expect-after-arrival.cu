// Bytes that are announced after the last arrival come too late: the phase has ended without them.
//
// RULE: mbarrier.expect-tx-adds, mbarrier.phase-rearms
// REQUIRES: sm_90+
// RUN: %launch %s -D EXPECT_FIRST=1
// RUN: %launch %s -D EXPECT_FIRST=0 --expect failure 2>&1 | FileCheck %s

#include "gpusem.cuh"

extern "C" __global__ void test(unsigned *out) {
  __shared__ mbarrier bar;

  mbarrier_init(&bar, 1);
  if (EXPECT_FIRST)
    mbarrier_expect_tx(&bar, 512);
  mbarrier_arrive(&bar);
  if (!EXPECT_FIRST)
    mbarrier_expect_tx(&bar, 512);

  bool ended = mbarrier_test_wait(&bar, 0);
  // CHECK: expect-after-arrival.cu:[[@LINE+1]]: failure: CTA (0,0,0) thread (0,0,0): {{.*}}!ended
  CHECK_TRUE(!ended);
  mbarrier_complete_tx(&bar, 512);
  mbarrier_wait(&bar, 0);
}
