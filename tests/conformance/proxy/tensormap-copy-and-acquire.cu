// A map that was edited in shared memory and copied out by tensormap.cp_fenceproxy is usable once
// it has been acquired.
//
// RULE: proxy.tensormap-copy-releases, proxy.tensormap-needs-acquire
// REQUIRES: sm_90a
// RUN: %launch %s --block 32 -D ACQUIRE=1 --arg tensormap:type=u32,dims=8x8,box=4x2 \
// RUN:   --arg buffer:256,fill=iota --arg buffer:128
// RUN: %launch %s --block 32 -D ACQUIRE=0 --arg tensormap:type=u32,dims=8x8,box=4x2 \
// RUN:   --arg buffer:256,fill=iota --arg buffer:128 \
// RUN:   --expect undefined:proxy.tensormap-needs-acquire %if model %{ 2>&1 | FileCheck %s %}

#include "gpusem.cuh"
#include "gpusem/tensor.cuh"

extern "C" __global__ void test(const __grid_constant__ tensor_map original, unsigned *tensor,
                                tensor_map *map) {
  __shared__ tensor_map draft;
  __shared__ alignas(128) unsigned tile[12];
  if (thread_rank() == 0) {
    draft = original;
    tensor_map_set_address(&draft, tensor);
    tensor_map_replace(&draft, "box_dim", "1, 3");
  }
  __syncwarp();
  tensor_map_copy_and_release(map, &draft);

  if (thread_rank() == 0) {
    if (ACQUIRE)
      tensor_map_acquire(map);
    // CHECK: tensormap-copy-and-acquire.cu:[[@LINE+1]]: undefined
    tensor_load_and_wait(tile, sizeof tile, map, 4, 2);
    for (unsigned i = 0; i < 12; i++)
      CHECK_EQ(tile[i], (2 + i / 4) * 8 + 4 + i % 4);
  }
}
