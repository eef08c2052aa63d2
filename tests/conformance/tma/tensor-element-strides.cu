// With an element stride of 3, a box of 8 rows delivers every third row: three of them, packed.
//
// RULE: tma.load-credits-bytes
// REQUIRES: sm_90+
// RUN: %launch %s --arg tensormap:type=u32,dims=16x16,box=8x8,element-strides=1x3,fill=iota

#include "gpusem.cuh"
#include "gpusem/tensor.cuh"

extern "C" __global__ void test(const __grid_constant__ tensor_map map) {
  __shared__ alignas(128) unsigned tile[64];
  poison(tile, 64);
  fence_proxy_async();

  tensor_load_and_wait(tile, 3 * 32, &map, 4, 2);
  for (unsigned i = 0; i < 64; i++)
    CHECK_EQ(tile[i], i < 24 ? (2 + i / 8 * 3) * 16 + 4 + i % 8 : poison_word);
}
