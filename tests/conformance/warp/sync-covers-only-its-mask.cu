// A warp sync orders memory among the lanes of its mask, and not with a group that syncs beside it.
//
// RULE: warp.sync-orders-memory
// REQUIRES: sm_80+
// RUN: %launch %s --block 32 -D PARTNER=2
// RUN: %launch %s --block 32 -D PARTNER=1 --expect race

#include "gpusem.cuh"

extern "C" __global__ void test(unsigned *out) {
  unsigned lane = lane_id(), same_parity = 0x55555555u << lane % 2;

  out[lane] = pattern(lane);
  __syncwarp(same_parity);
  CHECK_EQ(out[lane ^ PARTNER], pattern(lane ^ PARTNER));
}
