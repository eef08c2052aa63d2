// A copy to a peer is in no bulk group, so only word from the receiver frees its source.
//
// RULE: tma.no-touch-in-flight, tma.bulk-wait-read
// REQUIRES: sm_90+
// RUN: %launch %s --cluster 2 -D AWAIT_RECEIPT=1
// RUN: %launch %s --cluster 2 -D AWAIT_RECEIPT=0 --expect undefined:tma.no-touch-in-flight \
// RUN:   %if model %{ 2>&1 | FileCheck %s %}

#include "gpusem.cuh"

extern "C" __global__ void test(unsigned *out) {
  __shared__ mbarrier delivered, receipt;
  __shared__ alignas(16) unsigned tile[8];
  mbarrier_init(&delivered, 1);
  mbarrier_init(&receipt, 1);
  fill_pattern(tile, 8, cluster_rank());
  fence_proxy_async();
  cluster_sync();

  if (cluster_rank() == 0) {
    bulk_copy_to_peer(map_shared(tile, 1), tile, sizeof tile, map_shared(&delivered, 1));
    bulk_commit_group();
    bulk_wait_group_read();
    if (AWAIT_RECEIPT)
      mbarrier_wait_cluster(&receipt, 0);
    // CHECK: bulk-to-peer-source-reuse.cu:[[@LINE+1]]
    tile[7] = poison_word;
  } else {
    mbarrier_arrive_expect_tx(&delivered, sizeof tile);
    mbarrier_wait_cluster(&delivered, 0);
    mbarrier_arrive(map_shared(&receipt, 0));
  }
  cluster_sync();
  CHECK_EQ(tile[7], cluster_rank() == 0 ? poison_word : pattern(7, 0));
}
