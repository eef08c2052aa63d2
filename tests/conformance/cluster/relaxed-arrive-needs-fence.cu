// A relaxed cluster arrive publishes earlier writes only when a cluster fence precedes it.
//
// RULE: cluster.barrier-unordered-accesses, memory.fence-message-passing
// REQUIRES: sm_90+
// RUN: %launch %s --cluster 2 -D FENCE=1
// RUN: %launch %s --cluster 2 -D FENCE=0 --expect race

#include "gpusem.cuh"

extern "C" __global__ void test(unsigned *out) {
  out[cluster_rank()] = pattern(cluster_rank());
  if (FENCE)
    fence<scope::cluster>();
  cluster_arrive_relaxed();
  cluster_wait();
  CHECK_EQ(out[next_rank()], pattern(next_rank()));
}
