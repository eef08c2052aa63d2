// Warps meet by barrier number, so two that take the same two barriers in opposite orders hang.
//
// RULE: barrier.sync-waits
// REQUIRES: sm_80+
// RUN: %launch %s --block 64 -D SWAPPED=0
// RUN: %launch %s --block 64 -D SWAPPED=1 --unbounded --expect deadlock \
// RUN:   %if model %{ 2>&1 | FileCheck %s %}

#include "gpusem.cuh"
#include "gpusem/named_barrier.cuh"

extern "C" __global__ void test(unsigned *out) {
  unsigned self = threadIdx.x, first = SWAPPED && warp_rank() == 1 ? 2 : 1;

  out[self] = pattern(self);
  // CHECK: ids-in-opposite-order.cu:[[@LINE+1]]: deadlock: CTA (0,0,0) thread (0,0,0)
  barrier_sync(first, 64);
  out[64 + self] = out[63 - self];
  barrier_sync(3 - first, 64);
  CHECK_EQ(out[127 - self], pattern(self));
}
