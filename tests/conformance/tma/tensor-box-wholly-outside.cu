// A box that misses the tensor altogether still loads, as zeros, and credits every byte. Storing
// it writes nothing.
//
// RULE: tma.tensor-oob-fill, tma.tensor-store-clips, tma.load-credits-bytes
// REQUIRES: sm_90+
// RUN: %launch %s --arg buffer:512,fill=iota,name=t \
// RUN:   --arg tensormap:type=u32,dims=8x4,box=8x2,buffer=t

#include "gpusem.cuh"
#include "gpusem/tensor.cuh"

extern "C" __global__ void test(const unsigned *memory, const __grid_constant__ tensor_map map) {
  __shared__ alignas(128) unsigned tile[16];
  const int2 corners[] = {{0, 4}, {8, 0}, {-8, -2}, {0, 1 << 30}};
  for (int2 corner : corners) {
    poison(tile, 16);
    fence_proxy_async();
    tensor_load_and_wait(tile, sizeof tile, &map, corner.x, corner.y);
    for (unsigned word : tile)
      CHECK_EQ(word, 0);
  }

  tensor_store(&map, tile, 0, 4);
  tensor_store(&map, tile, 8, 0);
  bulk_commit_group();
  bulk_wait_group();
  for (unsigned i = 0; i < 128; i++)
    CHECK_EQ(memory[i], i);
}
