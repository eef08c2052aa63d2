// inval itself needs a live barrier, so a clean-up may not repeat one that an earlier step made.
//
// RULE: mbarrier.use-needs-live-object
// REQUIRES: sm_80+
// RUN: %launch %s -D CLEAN_FROM=1
// RUN: %launch %s -D CLEAN_FROM=0 --expect undefined:mbarrier.use-needs-live-object

#include "gpusem.cuh"

extern "C" __global__ void test(unsigned *out) {
  __shared__ mbarrier bars[2];

  for (mbarrier &bar : bars)
    mbarrier_init(&bar, 2);
  mbarrier_arrive(&bars[1]);
  mbarrier_inval(&bars[0]);

  // Its neighbour is still live, and has kept its arrival.
  CHECK_TRUE(!mbarrier_test_wait(&bars[1], 0));
  mbarrier_arrive(&bars[1]);
  mbarrier_wait(&bars[1], 0);

  for (unsigned i = CLEAN_FROM; i < 2; i++)
    mbarrier_inval(&bars[i]);
}
