// The end of a multicast in one CTA says nothing of its data in another.
//
// RULE: tma.multicast, tma.no-touch-in-flight
// REQUIRES: sm_90+
// RUN: %launch %s --cluster 2 --arg buffer:64,fill=iota -D WAITERS=2
// RUN: %launch %s --cluster 2 --arg buffer:64,fill=iota -D WAITERS=1 \
// RUN:   --expect undefined:tma.no-touch-in-flight %if model %{ 2>&1 | FileCheck %s %}

#include "gpusem.cuh"
#include "gpusem/bulk_collective.cuh"

extern "C" __global__ void test(const unsigned *in) {
  __shared__ mbarrier loaded;
  __shared__ alignas(16) unsigned tile[16];
  mbarrier_init(&loaded, 1);
  mbarrier_arrive_expect_tx(&loaded, sizeof tile);
  cluster_sync();

  if (cluster_rank() == 0)
    bulk_load_multicast(tile, in, sizeof tile, &loaded, 3);
  if (cluster_rank() < WAITERS)
    mbarrier_wait(&loaded, 0);
  cluster_sync();
  // CHECK: bulk-multicast-own-barrier.cu:[[@LINE+1]]
  unsigned seen = tile[9];
  mbarrier_wait(&loaded, 0);
  cluster_sync();
  CHECK_EQ(seen, 9);
}
