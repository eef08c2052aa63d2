// Unlike a load, a tensor store may not start at a negative coordinate.
//
// RULE: tma.tensor-store-origin
// REQUIRES: sm_90+
// RUN: %launch %s -D ROWS_ABOVE=0 --arg tensormap:type=u32,dims=4x4,box=4x2,name=t --arg @t
// RUN: %launch %s -D ROWS_ABOVE=1 --arg tensormap:type=u32,dims=4x4,box=4x2,name=t --arg @t \
// RUN:   --expect undefined:tma.tensor-store-origin %if model %{ 2>&1 | FileCheck %s %}

#include "gpusem.cuh"
#include "gpusem/tensor.cuh"

extern "C" __global__ void test(const __grid_constant__ tensor_map map, unsigned *tensor) {
  __shared__ alignas(128) unsigned tile[8];
  int rows_above = ROWS_ABOVE;
  fill_pattern(tile, 8);
  fence_proxy_async();

  // CHECK: tensor-store-origin.cu:[[@LINE+1]]: undefined: {{.*}}-1
  tensor_store(&map, tile, 0, -rows_above);
  bulk_commit_group();
  bulk_wait_group();
  CHECK_EQ(tensor[0], pattern(4 * rows_above));
}
