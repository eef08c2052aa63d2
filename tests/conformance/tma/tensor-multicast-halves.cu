// Two CTAs each multicast half of a tile, and each one's barrier counts the bytes of both halves.
//
// RULE: tma.multicast
// REQUIRES: sm_90+
// RUN: %launch %s --cluster 2 -D SECOND_MASK=3 --arg tensormap:type=u32,dims=16x8,box=16x4,fill=iota
// RUN: %launch %s --cluster 2 -D SECOND_MASK=2 --arg tensormap:type=u32,dims=16x8,box=16x4,fill=iota \
// RUN:   --expect deadlock 2>&1 | FileCheck %s

#include "gpusem.cuh"
#include "gpusem/tensor.cuh"

extern "C" __global__ void test(const __grid_constant__ tensor_map map) {
  __shared__ mbarrier loaded;
  __shared__ alignas(128) unsigned tile[128];
  unsigned rank = cluster_rank();
  poison(tile, 128);
  fence_proxy_async();
  mbarrier_init(&loaded, 1);
  cluster_sync();

  mbarrier_arrive_expect_tx(&loaded, sizeof tile);
  tensor_load_multicast(&tile[64 * rank], &map, &loaded, 0, 4 * rank, rank ? SECOND_MASK : 3);
  // CHECK: tensor-multicast-halves.cu:[[@LINE+1]]: deadlock: CTA (0,0,0)
  mbarrier_wait(&loaded, 0);
  cluster_sync();
  for (unsigned i = 0; i < 128; i++)
    CHECK_EQ(tile[i], i);
}
