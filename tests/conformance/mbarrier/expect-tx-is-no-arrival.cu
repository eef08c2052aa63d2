// A plain expect_tx is no arrival, so the phase stays open after all its bytes have come.
//
// RULE: mbarrier.expect-tx-adds, mbarrier.phase-needs-zero-pending
// REQUIRES: sm_90+
// RUN: %launch %s -D ANNOUNCE=mbarrier_arrive_expect_tx
// RUN: %launch %s -D ANNOUNCE=mbarrier_expect_tx --expect deadlock 2>&1 | FileCheck %s

#include "gpusem.cuh"

extern "C" __global__ void test(unsigned *out) {
  __shared__ mbarrier bar;

  mbarrier_init(&bar, 1);
  ANNOUNCE(&bar, 256);
  mbarrier_complete_tx(&bar, 256);
  // CHECK: expect-tx-is-no-arrival.cu:[[@LINE+1]]: deadlock: CTA (0,0,0) thread (0,0,0)
  mbarrier_wait(&bar, 0);
}
