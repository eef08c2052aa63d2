// Two threads that signal each other can't both wait first, though either one may.
//
// RULE: mbarrier.phase-needs-zero-pending
// REQUIRES: sm_80+
// RUN: %launch %s --block 64 -D WAITING_FIRST=1
// RUN: %launch %s --block 64 -D WAITING_FIRST=2 --expect deadlock 2>&1 | FileCheck %s

#include "gpusem.cuh"

extern "C" __global__ void test(unsigned *out) {
  __shared__ mbarrier inbox[2];
  unsigned self = warp_rank(), other = 1 - self;

  if (lane_id() == 0)
    mbarrier_init(&inbox[self], 1);
  __syncthreads();
  if (lane_id() != 0)
    return;

  out[self] = pattern(self);
  if (self < WAITING_FIRST) {
    // CHECK: crossed-waits.cu:[[@LINE+1]]: deadlock: CTA (0,0,0) thread (0,0,0)
    mbarrier_wait(&inbox[self], 0);
  }
  mbarrier_arrive(&inbox[other]);
  mbarrier_wait(&inbox[self], 0);
  CHECK_EQ(out[other], pattern(other));
}
