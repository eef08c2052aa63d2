// A signal relayed once round a cluster of any portable size brings every CTA's write with it.
//
// RULE: cluster.ranks, mbarrier.remote-signal, memory.causality-transitive
// REQUIRES: sm_90+
// RUN: %launch %s --cluster 1
// RUN: %launch %s --cluster 2
// RUN: %launch %s --cluster 3
// RUN: %launch %s --cluster 4
// RUN: %launch %s --cluster 5
// RUN: %launch %s --cluster 6
// RUN: %launch %s --cluster 7
// RUN: %launch %s --cluster 8

#include "gpusem.cuh"

extern "C" __global__ void test(unsigned *out) {
  __shared__ mbarrier turn;
  __shared__ unsigned word;
  unsigned self = cluster_rank();

  poison(&word);
  mbarrier_init(&turn, 1);
  cluster_sync();

  if (self != 0)
    mbarrier_wait_cluster(&turn, 0);
  word = pattern(self);
  mbarrier_arrive(map_shared(&turn, next_rank()));
  if (self == 0) {
    // Only the last rank has signalled this one.
    mbarrier_wait_cluster(&turn, 0);
    for (unsigned rank = 0; rank < cluster_size(); rank++)
      CHECK_EQ(cluster_load(map_shared(&word, rank)), pattern(rank));
  }
  cluster_sync();
}
