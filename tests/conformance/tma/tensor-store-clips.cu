// A tensor store undoes the swizzle, and drops what lies beyond the tensor's far edges.
//
// RULE: tma.tensor-store-clips, tma.tensor-swizzle, tma.bulk-wait-group
// REQUIRES: sm_90+
// RUN: %launch %s --arg buffer:1024,fill=poison,name=t \
// RUN:   --arg tensormap:type=u32,dims=20x6,strides=128,box=16x4,swizzle=64,buffer=t

#include "gpusem.cuh"
#include "gpusem/tensor.cuh"

extern "C" __global__ void test(unsigned *tensor, const __grid_constant__ tensor_map map) {
  __shared__ alignas(512) unsigned tile[64];
  for (unsigned i = 0; i < 64; i++)
    tile[i ^ i / 32 * 4] = pattern(i);
  fence_proxy_async();

  tensor_store(&map, tile, 8, 3);
  bulk_commit_group();
  bulk_wait_group();
  for (unsigned i = 0; i < 256; i++) {
    unsigned x = i % 32, y = i / 32;
    bool stored = x >= 8 && x < 20 && y >= 3 && y < 6;
    CHECK_EQ(tensor[i], stored ? pattern((y - 3) * 16 + x - 8) : poison_word);
  }
}
