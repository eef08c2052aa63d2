// Elements beyond any edge of the tensor load as zero, even where memory has padding, and their
// bytes are credited like the others.
//
// RULE: tma.tensor-oob-fill
// REQUIRES: sm_90+
// RUN: %launch %s --arg buffer:288,fill=iota,name=t \
// RUN:   --arg tensormap:type=u32,dims=10x6,strides=48,box=8x4,buffer=t

#include "gpusem.cuh"
#include "gpusem/tensor.cuh"

extern "C" __global__ void test(unsigned *, const __grid_constant__ tensor_map map) {
  __shared__ alignas(128) unsigned tile[32];
  const int2 origins[] = {{-4, -2}, {4, 4}, {8, -3}, {12, 0}, {0, -4}};

  for (int2 origin : origins) {
    poison(tile, 32);
    fence_proxy_async();
    tensor_load_and_wait(tile, sizeof tile, &map, origin.x, origin.y);
    for (int i = 0; i < 32; i++) {
      int x = origin.x + i % 8, y = origin.y + i / 8;
      CHECK_EQ(tile[i], x >= 0 && x < 10 && y >= 0 && y < 6 ? y * 12 + x : 0);
    }
  }
}
