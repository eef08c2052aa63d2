// A CTA that copies to a peer may exit only once it has heard that the copy is complete.
//
// RULE: tma.no-touch-in-flight
// REQUIRES: sm_90+
// RUN: %launch %s --cluster 2 -D RECEIVE_FIRST=1
// RUN: %launch %s --cluster 2 -D RECEIVE_FIRST=0 --expect undefined:tma.no-touch-in-flight \
// RUN:   %if model %{ 2>&1 | FileCheck %s %}

#include "gpusem.cuh"

extern "C" __global__ void test(unsigned *out) {
  __shared__ mbarrier received;
  __shared__ alignas(16) unsigned tile[32];
  bool receives = cluster_rank() == 1;
  fill_pattern(tile, 32, cluster_rank());
  fence_proxy_async();
  mbarrier_init(&received, 1);
  mbarrier_arrive_expect_tx(&received, sizeof tile);
  cluster_sync();

  if (!receives)
    // CHECK: bulk-sender-outlives-copy.cu:[[@LINE+1]]: undefined: {{.*}}CTA exits
    bulk_copy_to_peer(map_shared(tile, 1), tile, sizeof tile, map_shared(&received, 1));
  if (receives && RECEIVE_FIRST)
    mbarrier_wait_cluster(&received, 0);
  cluster_sync();
  if (receives) {
    mbarrier_wait_cluster(&received, 0);
    CHECK_EQ(tile[31], pattern(31, 0));
  }
}
