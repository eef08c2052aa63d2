// An exit lets the cluster barrier complete, but only an arrive before it publishes the writes.
//
// RULE: cluster.barrier-publishes, cluster.barrier-waits-for-live-threads
// REQUIRES: sm_90+
// RUN: %launch %s --cluster 2 -D ARRIVE=1
// RUN: %launch %s --cluster 2 -D ARRIVE=0 --expect race

#include "gpusem.cuh"

extern "C" __global__ void test(unsigned *out) {
  if (cluster_rank() == 1) {
    *out = pattern(1);
    if (ARRIVE)
      cluster_arrive();
    return;
  }
  cluster_sync();
  CHECK_EQ(*out, pattern(1));
}
