// A row narrower than the swizzle still takes the swizzle's whole width in shared memory, but only
// the box's own bytes are credited.
//
// RULE: tma.tensor-swizzle
// REQUIRES: sm_90+
// RUN: %launch %s --arg tensormap:type=u32,dims=64x8,box=16x8,swizzle=128,fill=iota

#include "gpusem.cuh"
#include "gpusem/tensor.cuh"

extern "C" __global__ void test(const __grid_constant__ tensor_map map) {
  __shared__ alignas(1024) unsigned tile[256];
  poison(tile, 256);
  fence_proxy_async();

  tensor_load_and_wait(tile, 8 * 64, &map, 16, 0);
  for (unsigned i = 0; i < 256; i++) {
    unsigned y = i / 32, x = i % 32 ^ 4 * y;
    CHECK_EQ(tile[i], x < 16 ? y * 64 + 16 + x : poison_word);
  }
}
