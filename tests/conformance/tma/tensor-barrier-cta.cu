// A tensor load may fill another CTA's memory, but must then signal a barrier of that CTA.
//
// RULE: tma.tensor-barrier-cta
// REQUIRES: sm_90+
// RUN: %launch %s --cluster 2 -D SIGNALLED=1 --arg tensormap:type=u32,dims=8x4,box=8x2,fill=iota
// RUN: %launch %s --cluster 2 -D SIGNALLED=0 --arg tensormap:type=u32,dims=8x4,box=8x2,fill=iota \
// RUN:   --expect undefined:tma.tensor-barrier-cta %if model %{ 2>&1 | FileCheck %s %}

#include "gpusem.cuh"
#include "gpusem/tensor.cuh"

extern "C" __global__ void test(const __grid_constant__ tensor_map map) {
  __shared__ mbarrier loaded;
  __shared__ alignas(128) unsigned tile[16];
  poison(tile, 16);
  fence_proxy_async();
  mbarrier_init(&loaded, 1);
  mbarrier_arrive_expect_tx(&loaded, cluster_rank() == SIGNALLED ? sizeof tile : 0);
  cluster_sync();

  if (cluster_rank() == 0)
    // CHECK: tensor-barrier-cta.cu:[[@LINE+1]]: undefined
    tensor_load(map_shared(tile, 1), &map, map_shared(&loaded, SIGNALLED), 0, 2);
  mbarrier_wait_cluster(&loaded, 0);
  cluster_sync();
  for (unsigned i = 0; i < 16; i++)
    CHECK_EQ(tile[i], cluster_rank() == 1 ? 16 + i : poison_word);
}
