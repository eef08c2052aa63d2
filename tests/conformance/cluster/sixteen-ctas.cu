// Beyond the portable size of 8, Hopper runs clusters of up to 16 CTAs that all reach each other.
//
// RULE: cluster.ranks, cluster.launch-shape-checked, dsmem.mapa, dsmem.getctarank
// REQUIRES: sm_90
// RUN: %launch %s --block 16 --cluster 16
// RUN: %launch %s --block 16 --cluster 4,2,2
// RUN: %launch %s --block 16 --cluster 17 --expect failure 2>&1 | FileCheck %s
// CHECK: gpusem: failure (CUDA_ERROR_INVALID_{{CLUSTER_SIZE|VALUE}})

#include "gpusem.cuh"

extern "C" __global__ void test(unsigned *out) {
  __shared__ unsigned inbox[32];
  unsigned self = cluster_rank(), peer = threadIdx.x;

  CHECK_EQ(cluster_size(), 16);
  block_poison(inbox, 32);
  cluster_sync();
  cluster_store(map_shared(&inbox[self], peer), pattern(peer, self));
  cluster_sync();
  CHECK_EQ(inbox[peer], pattern(self, peer));
  CHECK_EQ(owner_rank(map_shared(inbox, peer)), peer);
}
