// A bulk load may fill a peer's memory through .shared::cluster, but not through .shared::cta.
//
// RULE: tma.bulk-destination-cta, tma.load-credits-bytes
// REQUIRES: sm_90+
// RUN: %launch %s --cluster 2 --arg buffer:64,fill=iota -D 'SPACE="cluster"'
// RUN: %launch %s --cluster 2 --arg buffer:64,fill=iota -D 'SPACE="cta"' --unbounded \
// RUN:   --expect undefined:tma.bulk-destination-cta %if model %{ 2>&1 | FileCheck %s %}

#include "gpusem.cuh"

__device__ __forceinline__ void load_for(unsigned rank, unsigned *tile, const unsigned *from,
                                         mbarrier *bar) {
  asm volatile("cp.async.bulk.shared::" SPACE ".global.mbarrier::complete_tx::bytes"
               " [%0], [%1], 32, [%2];"
               :
               : "r"(map_shared(tile, rank).address), "l"(global_address(from)),
                 "r"(map_shared(bar, rank).address)
               : "memory");
}

extern "C" __global__ void test(const unsigned *in) {
  __shared__ mbarrier loaded;
  __shared__ alignas(16) unsigned tile[8];
  mbarrier_init(&loaded, 1);
  mbarrier_arrive_expect_tx(&loaded, sizeof tile);
  poison(tile, 8);
  fence_proxy_async();
  cluster_sync();

  // CHECK: bulk-load-for-peer.cu:[[@LINE+1]]: undefined
  load_for(next_rank(), tile, &in[8 * cluster_rank()], &loaded);
  mbarrier_wait_cluster(&loaded, 0);
  cluster_sync();
  CHECK_EQ(tile[7], 8 * previous_rank() + 7);
}
