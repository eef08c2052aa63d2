// mapa reaches the same variable in the CTA of any rank, and each holds its own values.
//
// RULE: dsmem.mapa, cluster.barrier-publishes
// REQUIRES: sm_90+
// RUN: %launch %s --block 32 --cluster 2
// RUN: %launch %s --block 32 --cluster 5
// RUN: %launch %s --block 32 --cluster 2,2,2

#include "gpusem.cuh"

extern "C" __global__ void test(unsigned *out) {
  __shared__ unsigned words[32];

  block_fill_pattern(words, 32, cluster_rank());
  cluster_sync();
  for (unsigned rank = 0; rank < cluster_size(); rank++)
    CHECK_EQ(cluster_load(map_shared(&words[threadIdx.x], rank)), pattern(threadIdx.x, rank));
  cluster_sync();
}
