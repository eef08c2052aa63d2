// elect.sync picks a leader in each warp, so work meant for one thread of a block is repeated.
//
// RULE: elect.one-leader
// REQUIRES: sm_90+
// RUN: %launch %s --block 128 -D ELECTING_WARPS=1
// RUN: %launch %s --block 128 -D ELECTING_WARPS=4 --expect failure 2>&1 | FileCheck %s

#include "gpusem.cuh"

extern "C" __global__ void test(unsigned *tiles_claimed) {
  if (warp_rank() < ELECTING_WARPS && elect())
    fetch_add<scope::gpu>(tiles_claimed, 1);
  __syncthreads();
  if (threadIdx.x == 0) {
    // CHECK: every-warp-has-a-leader.cu:[[@LINE+2]]: failure: CTA (0,0,0) thread (0,0,0)
    // CHECK-SAME: expected 1 (0x1), actual 4 (0x4)
    CHECK_EQ(*tiles_claimed, 1);
  }
}
