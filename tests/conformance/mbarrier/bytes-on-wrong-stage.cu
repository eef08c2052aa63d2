// A copy credits the barrier that it names, whichever stage its data goes to.
//
// RULE: mbarrier.phase-needs-zero-tx, tma.load-credits-bytes
// REQUIRES: sm_90+
// RUN: %launch %s -D SIGNALLED=1
// RUN: %launch %s -D SIGNALLED=0 --expect deadlock 2>&1 | FileCheck %s

#include "gpusem.cuh"

extern "C" __global__ void test(unsigned *out) {
  __shared__ mbarrier full[2];
  __shared__ alignas(128) unsigned ring[2][32];

  fill_pattern(out, 32);
  for (unsigned stage = 0; stage < 2; stage++) {
    poison(ring[stage], 32);
    mbarrier_init(&full[stage], 1);
  }
  fence_proxy_async();

  mbarrier_arrive_expect_tx(&full[1], sizeof ring[1]);
  bulk_load(ring[1], out, sizeof ring[1], &full[SIGNALLED]);
  // CHECK: bytes-on-wrong-stage.cu:[[@LINE+1]]: deadlock: CTA (0,0,0) thread (0,0,0)
  mbarrier_wait(&full[1], 0);
  for (unsigned i = 0; i < 32; i++)
    CHECK_EQ(ring[1][i], pattern(i));
}
