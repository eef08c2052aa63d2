// A CTA's shared memory lasts as long as any of its threads, also what the exited ones wrote.
//
// RULE: dsmem.peer-must-not-have-exited, cluster.barrier-waits-for-live-threads
// REQUIRES: sm_90+
// RUN: %launch %s --cluster 2 --block 64

#include "gpusem.cuh"

extern "C" __global__ void test(unsigned *out) {
  __shared__ unsigned words[64];

  block_fill_pattern(words, 64, cluster_rank());
  cluster_sync();
  if (cluster_rank() == 1 && threadIdx.x != 45)
    return;

  // This round can't end before the others have exited.
  cluster_sync();
  if (cluster_rank() == 0)
    CHECK_EQ(cluster_load(map_shared(&words[threadIdx.x], 1)), pattern(threadIdx.x, 1));
  cluster_sync();
}
