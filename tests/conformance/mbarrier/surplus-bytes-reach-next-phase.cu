// A delivery that nobody announced is charged to the next phase, which hangs though it is right.
//
// RULE: mbarrier.complete-tx-subtracts, mbarrier.phase-needs-zero-tx
// REQUIRES: sm_90+
// RUN: %launch %s -D FIRST_ANNOUNCED=272
// RUN: %launch %s -D FIRST_ANNOUNCED=256 --expect deadlock 2>&1 | FileCheck %s

#include "gpusem.cuh"

extern "C" __global__ void test(unsigned *out) {
  __shared__ mbarrier bar;
  constexpr unsigned tile_bytes = 256, scale_bytes = 16;

  mbarrier_init(&bar, 1);
  mbarrier_arrive_expect_tx(&bar, FIRST_ANNOUNCED);
  mbarrier_complete_tx(&bar, tile_bytes);
  mbarrier_complete_tx(&bar, scale_bytes);
  mbarrier_wait(&bar, 0);

  mbarrier_arrive_expect_tx(&bar, tile_bytes);
  mbarrier_complete_tx(&bar, tile_bytes);
  // CHECK: surplus-bytes-reach-next-phase.cu:[[@LINE+1]]: deadlock: CTA (0,0,0) thread (0,0,0)
  mbarrier_wait(&bar, 1);
}
