// Every edit of a map in global memory needs a release and then a new acquire.
//
// RULE: proxy.tensormap-needs-acquire
// REQUIRES: sm_90a
// RUN: %launch %s -D RELEASES=2 -D ACQUIRES=2 --arg tensormap:type=u32,dims=4x2,box=4x2 \
// RUN:   --arg buffer:64,fill=iota --arg buffer:128
// RUN: %launch %s -D RELEASES=2 -D ACQUIRES=1 --arg tensormap:type=u32,dims=4x2,box=4x2 \
// RUN:   --arg buffer:64,fill=iota --arg buffer:128 \
// RUN:   --expect undefined:proxy.tensormap-needs-acquire %if model %{ 2>&1 | FileCheck %s %}
// RUN: %launch %s -D RELEASES=1 -D ACQUIRES=2 --arg tensormap:type=u32,dims=4x2,box=4x2 \
// RUN:   --arg buffer:64,fill=iota --arg buffer:128 \
// RUN:   --expect undefined:proxy.tensormap-needs-acquire %if model %{ 2>&1 | FileCheck %s %}

#include "gpusem.cuh"
#include "gpusem/tensor.cuh"

extern "C" __global__ void test(const __grid_constant__ tensor_map original, unsigned *tensors,
                                tensor_map *map) {
  __shared__ alignas(128) unsigned tile[8];
  *map = original;

  for (unsigned round = 0; round < 2; round++) {
    tensor_map_set_address(map, &tensors[8 * round]);
    if (round < RELEASES)
      tensor_map_release();
    if (round < ACQUIRES)
      tensor_map_acquire(map);
    // CHECK: tensormap-edit-in-place.cu:[[@LINE+1]]: undefined
    tensor_load_and_wait(tile, sizeof tile, map, 0, 0);
    CHECK_EQ(tile[7], 8 * round + 7);
  }
}
