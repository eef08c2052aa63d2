// A thread can't wait on an mbarrier ahead of a CTA barrier when the arrival lies behind it.
//
// RULE: barrier.sync-waits, mbarrier.phase-needs-zero-pending
// REQUIRES: sm_80+
// RUN: %launch %s --block 64 -D ARRIVE_FIRST=1
// RUN: %launch %s --block 64 -D ARRIVE_FIRST=0 --expect deadlock 2>&1 | FileCheck %s

#include "gpusem.cuh"

extern "C" __global__ void test(unsigned *out) {
  __shared__ mbarrier written;

  if (threadIdx.x == 0)
    mbarrier_init(&written, 32);
  __syncthreads();

  if (warp_rank() == 1) {
    out[lane_id()] = pattern(lane_id());
    if (ARRIVE_FIRST)
      mbarrier_arrive(&written);
  } else {
    // CHECK: holds-back-mbarrier-arrival.cu:[[@LINE+1]]: deadlock: CTA (0,0,0) thread (0,0,0)
    mbarrier_wait(&written, 0);
    CHECK_EQ(out[lane_id()], pattern(lane_id()));
  }
  __syncthreads();
  if (!ARRIVE_FIRST && warp_rank() == 1)
    mbarrier_arrive(&written);
}
