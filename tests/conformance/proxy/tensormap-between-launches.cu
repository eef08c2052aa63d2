// A map that an earlier kernel wrote must be acquired in each CTA that uses it, by any one thread.
//
// RULE: proxy.tensormap-needs-acquire
// REQUIRES: sm_90+
// RUN: %launch %s --block 32 -D ACQUIRERS=2 --arg tensormap:type=u32,dims=4x4,box=4x2,fill=iota \
// RUN:   --arg buffer:128 --then use --cluster 2
// RUN: %launch %s --block 32 -D ACQUIRERS=1 --arg tensormap:type=u32,dims=4x4,box=4x2,fill=iota \
// RUN:   --arg buffer:128 --then use --cluster 2 \
// RUN:   --expect undefined:proxy.tensormap-needs-acquire %if model %{ 2>&1 | FileCheck %s %}

#include "gpusem.cuh"
#include "gpusem/tensor.cuh"

extern "C" __global__ void test(const __grid_constant__ tensor_map original, tensor_map *map) {
  if (thread_rank() == 0)
    *map = original;
}

extern "C" __global__ void use(const __grid_constant__ tensor_map, tensor_map *map) {
  __shared__ alignas(128) unsigned tile[8];

  if (thread_rank() == 1 && cluster_rank() < ACQUIRERS)
    tensor_map_acquire(map);
  cluster_sync();
  if (thread_rank() == 0) {
    // CHECK: tensormap-between-launches.cu:[[@LINE+1]]: undefined: CTA (1,0,0)
    tensor_load_and_wait(tile, sizeof tile, map, 0, 2);
    CHECK_EQ(tile[7], 15);
  }
}
