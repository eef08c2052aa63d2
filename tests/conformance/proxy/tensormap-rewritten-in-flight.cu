// A map may not change until the loads through it are complete.
//
// RULE: tma.no-touch-in-flight
// REQUIRES: sm_90a
// RUN: %launch %s -D WAIT_FIRST=1 --arg tensormap:type=u32,dims=4x2,box=4x2,fill=iota \
// RUN:   --arg buffer:32 --arg buffer:128
// RUN: %launch %s -D WAIT_FIRST=0 --arg tensormap:type=u32,dims=4x2,box=4x2,fill=iota \
// RUN:   --arg buffer:32 --arg buffer:128 --expect undefined:tma.no-touch-in-flight \
// RUN:   %if model %{ 2>&1 | FileCheck %s %}

#include "gpusem.cuh"
#include "gpusem/tensor.cuh"

extern "C" __global__ void test(const __grid_constant__ tensor_map original, unsigned *next_tensor,
                                tensor_map *map) {
  __shared__ mbarrier loaded;
  __shared__ alignas(128) unsigned tile[8];
  *map = original;
  tensor_map_release();
  tensor_map_acquire(map);
  mbarrier_init(&loaded, 1);

  mbarrier_arrive_expect_tx(&loaded, sizeof tile);
  tensor_load(tile, map, &loaded, 0, 0);
  if (WAIT_FIRST)
    mbarrier_wait(&loaded, 0);
  // CHECK: tensormap-rewritten-in-flight.cu:[[@LINE+1]]
  tensor_map_set_address(map, next_tensor);
  mbarrier_wait(&loaded, 0);
  CHECK_EQ(tile[7], 7);
}
