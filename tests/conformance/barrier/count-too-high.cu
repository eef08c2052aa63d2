// A count that includes a warp which never takes part leaves the others waiting.
//
// RULE: barrier.sync-waits
// REQUIRES: sm_80+
// RUN: %launch %s --block 96 -D THREADS=64
// RUN: %launch %s --block 96 -D THREADS=96 --unbounded --expect deadlock \
// RUN:   %if model %{ 2>&1 | FileCheck %s %}

#include "gpusem.cuh"
#include "gpusem/named_barrier.cuh"

extern "C" __global__ void test(unsigned *out) {
  unsigned self = threadIdx.x, seen = 0;
  bool consumer = warp_rank() < 2;

  if (consumer) {
    out[self] = pattern(self);
    // CHECK: count-too-high.cu:[[@LINE+1]]: deadlock: CTA (0,0,0) thread (0,0,0)
    barrier_sync(1, THREADS);
    seen = out[63 - self];
  }
  barrier_sync(0);
  if (consumer)
    CHECK_EQ(seen, pattern(63 - self));
}
