// The cluster barrier also waits for a warp that has another role and nothing to publish.
//
// RULE: cluster.barrier-waits-for-live-threads
// REQUIRES: sm_90+
// RUN: %launch %s --cluster 2 --block 33 -D STORER_JOINS=1
// RUN: %launch %s --cluster 2 --block 33 -D STORER_JOINS=0 --expect deadlock 2>&1 | FileCheck %s

#include "gpusem.cuh"

extern "C" __global__ void test(unsigned *out) {
  __shared__ mbarrier fetched;
  __shared__ unsigned tile[32];
  unsigned *own = out + 32 * cluster_rank(), *peer = out + 32 * next_rank();

  block_poison(tile, 32);
  if (threadIdx.x == 0)
    mbarrier_init(&fetched, 32);
  __syncthreads();

  if (warp_rank() == 0) {
    own[lane_id()] = pattern(lane_id(), cluster_rank());
    cluster_sync();
    tile[lane_id()] = peer[lane_id()];
    mbarrier_arrive(&fetched);
  } else {
    if (STORER_JOINS)
      cluster_sync();
    // CHECK: idle-warps.cu:[[@LINE+1]]: deadlock: CTA (0,0,0) thread (32,0,0)
    mbarrier_wait(&fetched, 0);
    for (unsigned i = 0; i < 32; i++)
      CHECK_EQ(tile[i], pattern(i, next_rank()));
  }
}
