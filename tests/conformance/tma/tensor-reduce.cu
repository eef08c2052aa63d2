// A tensor reduction takes its type from the map, and boxes that overlap in flight both count.
//
// RULE: tma.reduce-elementwise
// REQUIRES: sm_90+
// RUN: %launch %s -D Element=unsigned --arg tensormap:type=u32,dims=12x4,box=8x2,name=t --arg @t
// RUN: %launch %s -D Element=float --arg tensormap:type=f32,dims=12x4,box=8x2,name=t --arg @t

#include "gpusem.cuh"
#include "gpusem/tensor.cuh"

extern "C" __global__ void test(const __grid_constant__ tensor_map map, Element *tensor) {
  __shared__ alignas(128) Element tile[16];
  for (unsigned i = 0; i < 16; i++)
    tile[i] = 1 + i;
  for (unsigned i = 0; i < 48; i++)
    tensor[i] = 100 * i;
  fence_proxy_async();

  tensor_reduce("add", &map, tile, 4, 1);
  tensor_reduce("add", &map, tile, 8, 2);
  bulk_commit_group();
  bulk_wait_group();

  auto share = [](unsigned x, unsigned y) { return x < 8 && y < 2 ? 1 + 8 * y + x : 0; };
  for (unsigned i = 0; i < 48; i++) {
    unsigned x = i % 12, y = i / 12;
    CHECK_EQ(tensor[i], Element(100 * i + share(x - 4, y - 1) + share(x - 8, y - 2)));
  }
}
