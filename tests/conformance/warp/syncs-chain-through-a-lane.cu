// Warp syncs of overlapping pairs carry a store from the first lane to the last, which never meet.
//
// RULE: warp.sync-orders-memory, memory.causality-transitive
// REQUIRES: sm_80+
// RUN: %launch %s --block 8

#include "gpusem.cuh"

extern "C" __global__ void test(unsigned *out) {
  unsigned lane = lane_id();

  if (lane == 0)
    __nanosleep(20000); // so that a lane which did not wait would read too early
  else
    __syncwarp(0b11u << (lane - 1));
  for (unsigned earlier = 0; earlier < lane; earlier++)
    CHECK_EQ(out[earlier], pattern(earlier));
  out[lane] = pattern(lane);
  if (lane + 1 < blockDim.x)
    __syncwarp(0b11u << lane);
}
