// One CTA can announce the bytes of the whole cluster, provided that its peers then only arrive.
//
// RULE: mbarrier.remote-signal, mbarrier.phase-needs-zero-tx, tma.load-credits-bytes
// REQUIRES: sm_90+
// RUN: %launch %s --cluster 2 -D PEERS_EXPECT=0
// RUN: %launch %s --cluster 8 -D PEERS_EXPECT=0
// RUN: %launch %s --cluster 2 -D PEERS_EXPECT=1 --expect deadlock 2>&1 | FileCheck %s

#include "gpusem.cuh"

extern "C" __global__ void test(unsigned *out) {
  constexpr unsigned words = 16;
  __shared__ mbarrier gathered;
  __shared__ alignas(128) unsigned part[words], parts[8][words];
  unsigned rank = cluster_rank();

  fill_pattern(part, words, rank);
  for (auto &slot : parts)
    poison(slot, words);
  mbarrier_init(&gathered, cluster_size());
  fence_proxy_async();
  cluster_sync();

  if (rank == 0) {
    mbarrier_arrive_expect_tx<scope::cluster>(&gathered, (cluster_size() - 1) * sizeof part);
    // CHECK: leader-expects-for-cluster.cu:[[@LINE+1]]: deadlock: CTA (0,0,0) thread (0,0,0)
    mbarrier_wait_cluster(&gathered, 0);
    for (unsigned peer = 1; peer < cluster_size(); peer++)
      for (unsigned i = 0; i < words; i++)
        CHECK_EQ(parts[peer][i], pattern(i, peer));
  } else {
    cluster_ptr<mbarrier> leader = map_shared(&gathered, 0);
    if (PEERS_EXPECT)
      mbarrier_arrive_expect_tx(leader, sizeof part);
    else
      mbarrier_arrive(leader);
    bulk_copy_to_peer(map_shared(parts[rank], 0), part, sizeof part, leader);
  }
  cluster_sync();
}
