// A rank names a CTA of the caller's own cluster, also when the grid holds several clusters.
//
// RULE: dsmem.mapa, cluster.ranks
// REQUIRES: sm_90+
// RUN: %launch %s --grid 12 --cluster 2
// RUN: %launch %s --grid 12 --cluster 4

#include "gpusem.cuh"

extern "C" __global__ void test(unsigned *out) {
  __shared__ unsigned word;
  unsigned cluster = blockIdx.x / cluster_size();

  word = pattern(cluster_rank(), cluster);
  cluster_sync();
  CHECK_EQ(*map_generic(&word, next_rank()), pattern(next_rank(), cluster));
  cluster_sync();
}
