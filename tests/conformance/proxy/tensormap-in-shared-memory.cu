// A map may be edited in shared memory, but a copy can't use it there.
//
// RULE: tma.tensor-map-valid
// REQUIRES: sm_90+
// DEFINE: %{arguments} = --arg tensormap:type=u32,dims=4x4,box=4x2,fill=iota --arg buffer:128
// RUN: %launch %s --block 32 %{arguments} -D USED=published
// RUN: %launch %s --block 32 %{arguments} -D USED=draft --unbounded \
// RUN:   --expect undefined:tma.tensor-map-valid %if model %{ 2>&1 | FileCheck %s %}

#include "gpusem.cuh"
#include "gpusem/tensor.cuh"

extern "C" __global__ void test(const __grid_constant__ tensor_map original,
                                tensor_map *published) {
  __shared__ tensor_map draft[1];
  __shared__ alignas(128) unsigned tile[8];
  if (thread_rank() == 0) {
    *draft = original;
    poison(tile, 8);
    fence_proxy_async();
  }
  __syncwarp();
  tensor_map_copy_and_release(published, draft);

  if (thread_rank() == 0) {
    tensor_map_acquire(published);
    // CHECK: tensormap-in-shared-memory.cu:[[@LINE+1]]: undefined
    tensor_load_and_wait(tile, sizeof tile, USED, 0, 2);
    CHECK_EQ(tile[7], 15);
  }
}
