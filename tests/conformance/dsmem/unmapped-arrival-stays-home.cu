// An arrival through .shared::cluster on an address that was never mapped hits the caller's own
// barrier, and leaves the leader's waiting.
//
// RULE: dsmem.own-window, mbarrier.remote-signal
// REQUIRES: sm_90+
// RUN: %launch %s --cluster 2 -D MAP=1
// RUN: %launch %s --cluster 2 -D MAP=0 --expect deadlock 2>&1 | FileCheck %s

#include "gpusem.cuh"

extern "C" __global__ void test(unsigned *out) {
  __shared__ mbarrier written;
  cluster_ptr<mbarrier> unmapped = {shared_address(&written)};

  mbarrier_init(&written, cluster_size());
  cluster_sync();

  out[cluster_rank()] = pattern(cluster_rank());
  mbarrier_arrive(MAP ? map_shared(&written, 0) : unmapped);
  if (cluster_rank() == 0) {
    // CHECK: unmapped-arrival-stays-home.cu:[[@LINE+1]]: deadlock: CTA (0,0,0) thread (0,0,0)
    mbarrier_wait_cluster(&written, 0);
    CHECK_EQ(out[1], pattern(1));
  }
  cluster_sync();
}
