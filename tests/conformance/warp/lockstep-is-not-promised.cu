// A tree reduction in shared memory needs a warp sync between its steps, even within one warp.
//
// RULE: warp.sync-orders-memory
// REQUIRES: sm_80+
// RUN: %launch %s --block 32 -D SYNC=1
// RUN: %launch %s --block 32 -D SYNC=0 --expect race

#include "gpusem.cuh"

extern "C" __global__ void test(unsigned *out) {
  __shared__ unsigned sums[32];
  unsigned lane = lane_id(), expected = 0;

  sums[lane] = pattern(lane);
  __syncwarp();
  for (unsigned stride = 16; stride > 0; stride /= 2) {
    if (lane < stride)
      sums[lane] += sums[lane + stride];
    if (SYNC)
      __syncwarp();
  }

  for (unsigned i = 0; i < 32; i++)
    expected += pattern(i);
  if (lane == 0)
    CHECK_EQ(sums[0], expected);
}
