// A barrier with a count ends without the other warps, and one with no count waits for them.
//
// RULE: barrier.sync-waits
// REQUIRES: sm_80+
// RUN: %launch %s --block 96 -D COUNTED=1
// RUN: %launch %s --block 96 -D COUNTED=0 --unbounded --expect deadlock \
// RUN:   %if model %{ 2>&1 | FileCheck %s %}

#include "gpusem.cuh"
#include "gpusem/named_barrier.cuh"

extern "C" __global__ void test(unsigned *out) {
  unsigned *passed = out + 64, self = threadIdx.x;

  if (warp_rank() == 2) {
    WAIT_UNTIL(load<scope::cta, order::acquire>(passed));
    CHECK_EQ(out[self - 32], pattern(self - 32));
    return;
  }

  out[self] = pattern(self);
  // CHECK: count-leaves-others-out.cu:[[@LINE+1]]: deadlock: CTA (0,0,0) thread (0,0,0)
  COUNTED ? barrier_sync(1, 64) : barrier_sync(1);
  if (self == 0)
    store<scope::cta, order::release>(passed, 1);
}
