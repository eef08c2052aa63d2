// An out-of-range shuffle returns the caller's value and not 0, so a scan must use the predicate.
//
// RULE: warp.shfl-result
// REQUIRES: sm_80+
// RUN: %launch %s --block 32 -D GUARDED=1
// RUN: %launch %s --block 32 -D GUARDED=0 --expect failure 2>&1 | FileCheck %s

#include "gpusem.cuh"

extern "C" __global__ void test(unsigned *sums) {
  unsigned sum = 2 * lane_id() + 1;

  for (unsigned offset = 1; offset < 32; offset *= 2) {
    unsigned earlier, in_range;
    asm volatile("{ .reg .pred p; shfl.sync.up.b32 %0|p, %2, %3, 0, 0xffffffff; "
                 "selp.u32 %1, 1, 0, p; }"
                 : "=r"(earlier), "=r"(in_range)
                 : "r"(sum), "r"(offset));
    if (in_range || !GUARDED)
      sum += earlier;
  }
  sums[lane_id()] = sum;
  __syncwarp();

  if (lane_id() == 0) {
    for (unsigned count = 1; count <= 32; count++) {
      // CHECK: scan-needs-shfl-predicate.cu:[[@LINE+2]]: failure: CTA (0,0,0) thread (0,0,0)
      // CHECK-SAME: expected 1 (0x1), actual 32 (0x20)
      CHECK_EQ(sums[count - 1], count * count);
    }
  }
}
