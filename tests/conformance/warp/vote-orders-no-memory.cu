// A vote that says all lanes have stored does not make their stores visible; a warp sync does.
//
// RULE: warp.sync-orders-memory, warp.vote-result
// REQUIRES: sm_80+
// RUN: %launch %s --block 32 -D SYNC=1
// RUN: %launch %s --block 32 -D SYNC=0 --expect race

#include "gpusem.cuh"

extern "C" __global__ void test(unsigned *out) {
  unsigned lane = lane_id();

  out[lane] = pattern(lane);
  CHECK_TRUE(__all_sync(all_lanes, out[lane] != 0));
  if (SYNC)
    __syncwarp();
  CHECK_EQ(out[31 - lane], pattern(31 - lane));
}
