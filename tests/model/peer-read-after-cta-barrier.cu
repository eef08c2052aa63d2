// The exchange that Triton emits for a tile which follows a reduction across a cluster: one cluster
// barrier before the stores, which reuse the reduction's memory, and only a CTA barrier after them.
//
// REQUIRES: sm_90+
// RUN: %launch %s --cluster 2 --block 32 -D AFTER_STORES=cluster_sync
// RUN: %launch %s --cluster 2 --block 32 -D AFTER_STORES=__syncthreads --expect race 2>&1 \
// RUN:   | FileCheck %s
// CHECK: what would order them: a cluster barrier

#include "gpusem.cuh"

extern "C" __global__ void test() {
  __shared__ unsigned tile[32];
  unsigned lane = thread_rank();
  cluster_sync();
  tile[lane] = pattern(32 * cluster_rank() + lane);
  AFTER_STORES();
  unsigned seen = cluster_load(map_shared(&tile[lane], next_rank()));
  cluster_sync();
  CHECK_EQ(seen, pattern(32 * next_rank() + lane));
}
