// In a launch with no cluster shape each CTA is a cluster of one, and the cluster barrier works.
//
// RULE: cluster.ranks, cluster.barrier-publishes
// REQUIRES: sm_90+
// RUN: %launch %s --grid 3 --block 64

#include "gpusem.cuh"

extern "C" __global__ void test(unsigned *out) {
  __shared__ unsigned words[64];

  CHECK_EQ(cluster_size(), 1);
  CHECK_EQ(cluster_rank(), 0);

  block_poison(words, 64);
  __syncthreads();
  block_fill_pattern(words, 64, blockIdx.x);
  cluster_sync();
  unsigned opposite = 63 - threadIdx.x;
  CHECK_EQ(words[opposite], pattern(opposite, blockIdx.x));
}
