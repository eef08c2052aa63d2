// A barrier may not be waited on after inval, even for a phase that had already ended.
//
// RULE: mbarrier.use-needs-live-object
// REQUIRES: sm_80+
// RUN: %launch %s -D EARLY=0
// RUN: %launch %s -D EARLY=1 --expect undefined:mbarrier.use-needs-live-object

#include "gpusem.cuh"

extern "C" __global__ void test(unsigned *out) {
  __shared__ mbarrier bar;

  mbarrier_init(&bar, 1);
  mbarrier_arrive(&bar);
  if (EARLY)
    mbarrier_inval(&bar);
  CHECK_TRUE(mbarrier_test_wait(&bar, 0));
  if (!EARLY)
    mbarrier_inval(&bar);
}
