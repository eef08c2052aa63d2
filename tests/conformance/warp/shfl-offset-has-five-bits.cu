// A shuffle reads five bits of its offset, so a reduction that starts at 32, as for a warp of 64
// lanes, adds each lane to itself.
//
// RULE: warp.shfl-result
// REQUIRES: sm_80+
// RUN: %launch %s --block 32 --arg u32:16
// RUN: %launch %s --block 32 --arg u32:32 --expect failure 2>&1 | FileCheck %s

#include "gpusem.cuh"

extern "C" __global__ void test(unsigned first_offset) {
  unsigned sum = 1u << lane_id();

  for (unsigned offset = first_offset; offset > 0; offset /= 2)
    sum += __shfl_xor_sync(all_lanes, sum, offset);
  // 33 and 65 both mean 1, and are not out of range.
  CHECK_EQ(__shfl_xor_sync(all_lanes, lane_id(), 2 * first_offset + 1), lane_id() ^ 1);
  if (lane_id() == 0) {
    // CHECK: shfl-offset-has-five-bits.cu:[[@LINE+2]]: failure: CTA (0,0,0) thread (0,0,0)
    // CHECK-SAME: expected 4294967295 (0xffffffff), actual 4294967294 (0xfffffffe)
    CHECK_EQ(sum, all_lanes);
  }
}
