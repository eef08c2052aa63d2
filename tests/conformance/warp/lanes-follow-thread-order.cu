// Warps are cut from a block with x fastest, so a shuffle sums a row only if it is kept to the
// row's width.
//
// RULE: warp.shfl-result
// REQUIRES: sm_80+
// RUN: %launch %s --block 8,2,4 -D WIDTH=8
// RUN: %launch %s --block 8,2,4 -D WIDTH=32 --expect failure 2>&1 | FileCheck %s

#include "gpusem.cuh"

extern "C" __global__ void test(unsigned *out) {
  unsigned row = threadIdx.y + blockDim.y * threadIdx.z, sum = (threadIdx.x == 7 ? 2u : 1u)
                                                               << 4 * row;

  CHECK_EQ(lane_id(), thread_rank() % 32);
  for (unsigned offset = WIDTH / 2; offset > 0; offset /= 2)
    sum += __shfl_xor_sync(all_lanes, sum, offset);
  if (threadIdx.x == 0 && row == 5) {
    // CHECK: lanes-follow-thread-order.cu:[[@LINE+2]]: failure: CTA (0,0,0) thread (0,1,2)
    // CHECK-SAME: actual 2576941056 (0x99990000)
    CHECK_EQ(sum, 0x00900000);
  }
}
