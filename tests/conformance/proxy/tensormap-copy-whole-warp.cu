// tensormap.cp_fenceproxy is for a whole warp, not for the one thread that edited the map.
//
// RULE: proxy.tensormap-copy-whole-warp
// REQUIRES: sm_90+
// RUN: %launch %s --block 32 -D LANES=32 --arg tensormap:type=u32,dims=4x2,box=4x2,fill=iota \
// RUN:   --arg buffer:128
// RUN: %launch %s --block 32 -D LANES=1 --arg tensormap:type=u32,dims=4x2,box=4x2,fill=iota \
// RUN:   --arg buffer:128 --unbounded --expect undefined:proxy.tensormap-copy-whole-warp \
// RUN:   %if model %{ 2>&1 | FileCheck %s %}

#include "gpusem.cuh"
#include "gpusem/tensor.cuh"

extern "C" __global__ void test(const __grid_constant__ tensor_map original, tensor_map *map) {
  __shared__ tensor_map draft;
  __shared__ alignas(128) unsigned tile[8];
  if (thread_rank() == 0)
    draft = original;
  __syncwarp();
  if (thread_rank() < LANES)
    // CHECK: tensormap-copy-whole-warp.cu:[[@LINE+1]]: undefined
    tensor_map_copy_and_release(map, &draft);

  if (thread_rank() == 0) {
    tensor_map_acquire(map);
    tensor_load_and_wait(tile, sizeof tile, map, 0, 0);
    CHECK_EQ(tile[7], 7);
  }
}
