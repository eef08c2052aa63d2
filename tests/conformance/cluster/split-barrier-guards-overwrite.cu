// An arrive after reading a peer's buffer lets the peer overwrite it, unless the arrive is relaxed.
//
// RULE: cluster.barrier-publishes, cluster.barrier-unordered-accesses
// REQUIRES: sm_90+
// RUN: %launch %s --cluster 3 -D ARRIVE=cluster_arrive
// RUN: %launch %s --cluster 3 -D ARRIVE=cluster_arrive_relaxed --expect race

#include "gpusem.cuh"

extern "C" __global__ void test(unsigned *out) {
  __shared__ unsigned word;

  // Each round rotates the words by one rank, in place.
  word = pattern(cluster_rank());
  for (unsigned round = 0; round < 2; round++) {
    cluster_sync();
    unsigned fetched = cluster_load(map_shared(&word, next_rank()));
    ARRIVE();
    cluster_wait();
    word = fetched;
  }
  cluster_sync();
  CHECK_EQ(word, pattern((cluster_rank() + 2) % cluster_size()));
}
