// A CTA barrier on each side does not order a write against a peer's read.
//
// RULE: cluster.barrier-publishes, dsmem.mapa
// REQUIRES: sm_90+
// RUN: %launch %s --cluster 2 --block 32 -D SYNC=cluster_sync
// RUN: %launch %s --cluster 2 --block 32 -D SYNC=__syncthreads --expect race

#include "gpusem.cuh"

extern "C" __global__ void test(unsigned *out) {
  __shared__ unsigned words[32];

  block_poison(words, 32);
  cluster_sync();
  block_fill_pattern(words, 32, cluster_rank());
  SYNC();
  unsigned seen = cluster_load(map_shared(&words[threadIdx.x], next_rank()));
  cluster_sync();
  // Only now, because a failed check exits, and the peer may still have been reading.
  CHECK_EQ(seen, pattern(threadIdx.x, next_rank()));
}
