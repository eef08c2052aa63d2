// A copy from shared memory to shared memory must land in another CTA.
//
// RULE: tma.bulk-destination-cta, tma.load-credits-bytes
// REQUIRES: sm_90+
// RUN: %launch %s --cluster 2 -D HOPS=1
// RUN: %launch %s --cluster 2 -D HOPS=0 --expect undefined:tma.bulk-destination-cta \
// RUN:   %if model %{ 2>&1 | FileCheck %s %}

#include "gpusem.cuh"

extern "C" __global__ void test(unsigned *out) {
  __shared__ mbarrier received;
  __shared__ alignas(16) unsigned outbox[32], inbox[32];
  unsigned partner = cluster_rank() ^ HOPS;
  fill_pattern(outbox, 32, cluster_rank());
  poison(inbox, 32);
  fence_proxy_async();
  mbarrier_init(&received, 1);
  mbarrier_arrive_expect_tx(&received, sizeof inbox);
  cluster_sync();

  // CHECK: bulk-shared-to-shared.cu:[[@LINE+1]]: undefined
  bulk_copy_to_peer(map_shared(inbox, partner), outbox, 128, map_shared(&received, partner));
  mbarrier_wait_cluster(&received, 0);
  cluster_sync();
  for (unsigned i = 0; i < 32; i++)
    CHECK_EQ(inbox[i], pattern(i, partner));
}
