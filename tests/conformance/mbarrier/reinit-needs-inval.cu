// A word can start afresh as a new barrier only after the old one has been invalidated.
//
// RULE: mbarrier.reinit-needs-inval, mbarrier.inval-frees-word, mbarrier.init-state
// REQUIRES: sm_80+
// RUN: %launch %s -D INVAL=1
// RUN: %launch %s -D INVAL=0 --expect undefined:mbarrier.reinit-needs-inval

#include "gpusem.cuh"

extern "C" __global__ void test(unsigned *out) {
  __shared__ mbarrier bar;

  // The old barrier is left in phase 1, so that a phase carried over would show.
  mbarrier_init(&bar, 1);
  mbarrier_wait_token(&bar, mbarrier_arrive(&bar));
  if (INVAL)
    mbarrier_inval(&bar);

  mbarrier_init(&bar, 2);
  mbarrier_arrive(&bar);
  CHECK_TRUE(!mbarrier_test_wait(&bar, 0));
  mbarrier_arrive(&bar);
  mbarrier_wait(&bar, 0);
}
