// A kernel can build a whole map, field by field, from 128 zero bytes, but not from garbage.
//
// RULE: proxy.tensormap-copy-releases, tma.tensor-map-valid
// REQUIRES: sm_90a
// RUN: %launch %s --block 32 --arg buffer:1024,fill=iota --arg buffer:128 -D TEMPLATE=0
// RUN: %launch %s --block 32 --arg buffer:1024,fill=iota --arg buffer:128 -D TEMPLATE=poison_word \
// RUN:   --unbounded --expect undefined:tma.tensor-map-valid %if model %{ 2>&1 | FileCheck %s %}

#include "gpusem.cuh"
#include "gpusem/tensor.cuh"

extern "C" __global__ void test(unsigned *tensor, tensor_map *map) {
  __shared__ tensor_map draft;
  __shared__ alignas(256) unsigned tile[64];
  reinterpret_cast<unsigned *>(&draft)[thread_rank()] = TEMPLATE;
  __syncwarp();
  if (thread_rank() == 0) {
    tensor_map_set_address(&draft, tensor);
    tensor_map_replace(&draft, "rank", "1");
    tensor_map_replace(&draft, "elemtype", "2");
    tensor_map_replace(&draft, "global_dim", "0, 12");
    tensor_map_replace(&draft, "global_dim", "1, 16");
    asm volatile("tensormap.replace.tile.global_stride.b1024.b64 [%0], 0, %1;" ::"l"(&draft),
                 "l"(64ull)
                 : "memory");
    tensor_map_replace(&draft, "box_dim", "0, 8");
    tensor_map_replace(&draft, "box_dim", "1, 8");
    tensor_map_replace(&draft, "element_stride", "0, 1");
    tensor_map_replace(&draft, "element_stride", "1, 1");
    tensor_map_replace(&draft, "interleave_layout", "0");
    tensor_map_replace(&draft, "swizzle_mode", "1");
    tensor_map_replace(&draft, "fill_mode", "0");
  }
  __syncwarp();
  tensor_map_copy_and_release(map, &draft);

  if (thread_rank() == 0) {
    tensor_map_acquire(map);
    // CHECK: tensormap-from-zero.cu:[[@LINE+1]]: undefined: {{.*}}never encoded
    tensor_load_and_wait(tile, sizeof tile, map, 8, 3);
    for (unsigned i = 0; i < 64; i++)
      CHECK_EQ(tile[i ^ i / 32 * 4], i % 8 < 4 ? (3 + i / 8) * 16 + 8 + i % 8 : 0);
  }
}
