// A map that is pointed at a shorter tensor keeps its old bounds until they are replaced too, and
// loads what lies behind that tensor in place of zeros.
//
// RULE: tma.tensor-oob-fill, proxy.tensormap-needs-acquire
// REQUIRES: sm_90a
// DEFINE: %{arguments} = --arg tensormap:type=u32,dims=4x4,box=4x4 --arg buffer:128,fill=iota \
// DEFINE:   --arg buffer:128
// RUN: %launch %s %{arguments} -D NEW_EXTENT=1
// RUN: %launch %s %{arguments} -D NEW_EXTENT=0 --expect failure 2>&1 | FileCheck %s

#include "gpusem.cuh"
#include "gpusem/tensor.cuh"

extern "C" __global__ void test(const __grid_constant__ tensor_map original, unsigned *groups,
                                tensor_map *map) {
  __shared__ alignas(128) unsigned tile[16];
  poison(tile, 16);
  fence_proxy_async();

  *map = original;
  tensor_map_set_address(map, &groups[8]);
  if (NEW_EXTENT)
    tensor_map_replace(map, "global_dim", "1, 3");
  tensor_map_release();
  tensor_map_acquire(map);

  tensor_load_and_wait(tile, sizeof tile, map, 0, 0);
  for (unsigned i = 0; i < 16; i++)
    // CHECK: tensormap-new-extent.cu:[[@LINE+1]]: failure: {{.*}}expected 0 (0x0), actual 20
    CHECK_EQ(tile[i], i < 12 ? 8 + i : 0);
}
