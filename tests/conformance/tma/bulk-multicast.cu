// A multicast delivers data and bytes to the CTAs of its mask, which need not include the issuer,
// and to no other.
//
// RULE: tma.multicast
// REQUIRES: sm_90+
// RUN: %launch %s --cluster 4 --arg buffer:128,fill=iota -D SENT=15 -D AWAITED=15
// RUN: %launch %s --cluster 4 --arg buffer:128,fill=iota -D SENT=10 -D AWAITED=10
// RUN: %launch %s --cluster 4 --arg buffer:128,fill=iota -D SENT=10 -D AWAITED=14 \
// RUN:   --expect deadlock 2>&1 | FileCheck %s

#include "gpusem.cuh"
#include "gpusem/bulk_collective.cuh"

extern "C" __global__ void test(const unsigned *in) {
  __shared__ mbarrier loaded;
  __shared__ alignas(16) unsigned tile[32];
  bool awaits = AWAITED >> cluster_rank() & 1;
  poison(tile, 32);
  fence_proxy_async();
  mbarrier_init(&loaded, 1);
  mbarrier_arrive_expect_tx(&loaded, awaits ? sizeof tile : 0);
  cluster_sync();

  if (cluster_rank() == 0)
    bulk_load_multicast(tile, in, sizeof tile, &loaded, SENT);
  // CHECK: bulk-multicast.cu:[[@LINE+1]]: deadlock: CTA (2,0,0)
  mbarrier_wait(&loaded, 0);
  cluster_sync();
  for (unsigned i = 0; i < 32; i++)
    CHECK_EQ(tile[i], awaits ? i : poison_word);
}
