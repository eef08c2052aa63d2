// The cluster barrier does not publish a write that is made between the arrive and the wait.
//
// RULE: cluster.barrier-unordered-accesses, cluster.barrier-publishes
// REQUIRES: sm_90+
// RUN: %launch %s --cluster 2 -D LATE=0
// RUN: %launch %s --cluster 2 -D LATE=1 --expect race

#include "gpusem.cuh"

extern "C" __global__ void test(unsigned *out) {
  if (!LATE)
    out[cluster_rank()] = pattern(cluster_rank());
  cluster_arrive();
  if (LATE)
    out[cluster_rank()] = pattern(cluster_rank());
  cluster_wait();
  CHECK_EQ(out[next_rank()], pattern(next_rank()));
}
