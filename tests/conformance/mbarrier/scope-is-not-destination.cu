// Cluster scope does not send an arrival anywhere: without mapa it lands on the caller's barrier.
//
// RULE: mbarrier.remote-signal, mbarrier.phase-needs-zero-pending
// REQUIRES: sm_90+
// RUN: %launch %s --cluster 2 -D MAPPED=1
// RUN: %launch %s --cluster 2 -D MAPPED=0 --expect deadlock 2>&1 | FileCheck %s

#include "gpusem.cuh"

extern "C" __global__ void test(unsigned *out) {
  __shared__ mbarrier gathered;

  mbarrier_init(&gathered, cluster_size());
  cluster_sync();

  out[cluster_rank()] = pattern(cluster_rank());
  if (MAPPED)
    mbarrier_arrive<scope::cluster>(map_shared(&gathered, 0));
  else
    mbarrier_arrive<scope::cluster>(&gathered);

  if (cluster_rank() == 0) {
    // CHECK: scope-is-not-destination.cu:[[@LINE+1]]: deadlock: CTA (0,0,0) thread (0,0,0)
    mbarrier_wait_cluster(&gathered, 0);
    CHECK_EQ(out[1], pattern(1));
  }
  cluster_sync();
}
