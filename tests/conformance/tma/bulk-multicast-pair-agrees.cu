// Two CTAs that share their loads must agree on whether they do, and on how many there are.
//
// RULE: tma.multicast, mbarrier.remote-signal
// REQUIRES: sm_90+
// RUN: %launch %s --cluster 2 --arg buffer:256,fill=iota -D LEADER_SHARES=1 -D PEER_TRIPS=3
// RUN: %launch %s --cluster 2 --arg buffer:256,fill=iota -D LEADER_SHARES=0 -D PEER_TRIPS=3 \
// RUN:   --expect deadlock 2>&1 | FileCheck %s --check-prefix=STARVED
// RUN: %launch %s --cluster 2 --arg buffer:256,fill=iota -D LEADER_SHARES=1 -D PEER_TRIPS=2 \
// RUN:   --expect deadlock 2>&1 | FileCheck %s --check-prefix=DESERTED

#include "gpusem.cuh"
#include "gpusem/bulk_collective.cuh"

extern "C" __global__ void test(const unsigned *in) {
  __shared__ mbarrier full, empty;
  __shared__ alignas(16) unsigned stage[16];
  mbarrier_init(&full, 1);
  mbarrier_init(&empty, 1);
  poison(stage, 16);
  fence_proxy_async();
  cluster_sync();

  bool leads = cluster_rank() == 0;
  for (unsigned trip = 0; trip < (leads ? 3 : PEER_TRIPS); trip++) {
    mbarrier_arrive_expect_tx(&full, sizeof stage);
    if (!leads) {
      mbarrier_arrive(map_shared(&empty, 0));
    } else if (LEADER_SHARES) {
      // DESERTED: bulk-multicast-pair-agrees.cu:[[@LINE+1]]: deadlock: CTA (0,0,0)
      mbarrier_wait_cluster(&empty, trip % 2);
      bulk_load_multicast(stage, &in[16 * trip], sizeof stage, &full, 3);
    } else {
      bulk_load(stage, &in[16 * trip], sizeof stage, &full);
    }
    // STARVED: bulk-multicast-pair-agrees.cu:[[@LINE+1]]: deadlock: CTA (1,0,0)
    mbarrier_wait_cluster(&full, trip % 2);
    CHECK_EQ(stage[15], 16 * trip + 15);
    fence_proxy_async();
  }
  cluster_sync();
}
