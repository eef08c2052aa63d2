// Zeroed memory is no barrier, so a stage that the set-up loop missed may not be used.
//
// RULE: mbarrier.use-needs-live-object
// REQUIRES: sm_80+
// RUN: %launch %s -D INITIALISED=3
// RUN: %launch %s -D INITIALISED=2 --expect undefined:mbarrier.use-needs-live-object

#include "gpusem.cuh"

extern "C" __global__ void test(unsigned *out) {
  __shared__ mbarrier full[3];

  for (mbarrier &bar : full)
    bar.word = 0;
  for (unsigned stage = 0; stage < INITIALISED; stage++)
    mbarrier_init(&full[stage], 1);

  for (mbarrier &bar : full) {
    CHECK_TRUE(!mbarrier_test_wait(&bar, 0));
    mbarrier_arrive(&bar);
    mbarrier_wait(&bar, 0);
  }
}
