// A thread may not arrive at the cluster barrier again while its first arrival is still pending.
//
// RULE: cluster.barrier-arrive-once
// REQUIRES: sm_90+
// RUN: %launch %s --cluster 2 -D WAIT_BETWEEN=1
// RUN: %launch %s --cluster 2 -D WAIT_BETWEEN=0 --unbounded \
// RUN:   --expect undefined:cluster.barrier-arrive-once %if model %{ 2>&1 | FileCheck %s %}

#include "gpusem.cuh"

extern "C" __global__ void test(unsigned *out) {
  cluster_arrive();
  if (WAIT_BETWEEN)
    cluster_wait();
  out[cluster_rank()] = pattern(cluster_rank());
  // CHECK: arrive-twice.cu:[[@LINE+1]]: undefined
  cluster_arrive();
  cluster_wait();
  CHECK_EQ(out[next_rank()], pattern(next_rank()));
}
