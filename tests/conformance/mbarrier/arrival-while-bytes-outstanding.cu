// A phase that lacks only bytes has no room for an arrival, even one meant for the next phase.
//
// RULE: mbarrier.count-range, mbarrier.phase-needs-zero-tx
// REQUIRES: sm_90+
// RUN: %launch %s -D EARLY=0
// RUN: %launch %s -D EARLY=1 --expect undefined:mbarrier.count-range

#include "gpusem.cuh"

extern "C" __global__ void test(unsigned *out) {
  __shared__ mbarrier bar;

  mbarrier_init(&bar, 1);
  mbarrier_arrive_expect_tx(&bar, 64);
  if (EARLY)
    mbarrier_arrive(&bar);
  mbarrier_complete_tx(&bar, 64);
  mbarrier_wait(&bar, 0);
  if (!EARLY)
    mbarrier_arrive(&bar);
  mbarrier_wait(&bar, 1);
}
