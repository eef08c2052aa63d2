// Every lane of a warp may issue one and the same bulk store, but not stores of different data.
//
// RULE: tma.bulk-wait-group, tma.no-touch-in-flight
// REQUIRES: sm_90+
// RUN: %launch %s --block 32 -D SOURCES=1
// RUN: %launch %s --block 32 -D SOURCES=2 --expect undefined:tma.no-touch-in-flight \
// RUN:   %if model %{ 2>&1 | FileCheck %s %}

#include "gpusem.cuh"

extern "C" __global__ void test(unsigned *out) {
  __shared__ alignas(16) unsigned tiles[2][32];
  block_fill_pattern(tiles[0], 32, 0);
  block_fill_pattern(tiles[1], 32, 1);
  fence_proxy_async();
  __syncwarp();

  // CHECK: bulk-store-by-every-lane.cu:[[@LINE+1]]: undefined
  bulk_store(out, tiles[lane_id() % SOURCES], sizeof tiles[0]);
  bulk_commit_group();
  bulk_wait_group();
  __syncwarp();
  CHECK_EQ(out[lane_id()], pattern(lane_id(), 0));
}
