// expect_tx always charges the open phase, so the next tile's bytes can't be announced ahead.
//
// RULE: mbarrier.expect-tx-adds, mbarrier.phase-needs-zero-tx
// REQUIRES: sm_90+
// RUN: %launch %s -D AHEAD=0
// RUN: %launch %s -D AHEAD=1 --expect deadlock 2>&1 | FileCheck %s

#include "gpusem.cuh"

extern "C" __global__ void test(unsigned *out) {
  __shared__ mbarrier bar;

  mbarrier_init(&bar, 1);
  mbarrier_arrive_expect_tx(&bar, 256);
  if (AHEAD)
    mbarrier_expect_tx(&bar, 64);
  mbarrier_complete_tx(&bar, 256);
  // CHECK: expect-for-next-phase.cu:[[@LINE+1]]: deadlock: CTA (0,0,0) thread (0,0,0)
  mbarrier_wait(&bar, 0);

  if (!AHEAD)
    mbarrier_expect_tx(&bar, 64);
  mbarrier_arrive(&bar);
  CHECK_TRUE(!mbarrier_test_wait(&bar, 1));
  mbarrier_complete_tx(&bar, 64);
  mbarrier_wait(&bar, 1);
}
