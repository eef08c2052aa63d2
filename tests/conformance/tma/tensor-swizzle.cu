// A swizzle XORs each 16-byte chunk's index with the number of its 128-byte line. Lines are counted
// from address 0, so a tile that starts at another line starts part way through the pattern.
//
// RULE: tma.tensor-swizzle
// REQUIRES: sm_90+
// RUN: %launch %s -D WIDTH=32 --arg tensormap:type=u32,dims=64x40,box=8x32,swizzle=32,fill=iota
// RUN: %launch %s -D WIDTH=64 --arg tensormap:type=u32,dims=64x40,box=16x16,swizzle=64,fill=iota
// RUN: %launch %s -D WIDTH=128 --arg tensormap:type=u32,dims=64x40,box=32x8,swizzle=128,fill=iota

#include "gpusem.cuh"
#include "gpusem/tensor.cuh"

extern "C" __global__ void test(const __grid_constant__ tensor_map map) {
  __shared__ alignas(1024) unsigned buffer[512];

  for (unsigned first_line = 0; first_line <= 3; first_line += 3) {
    poison(buffer, 512);
    fence_proxy_async();
    tensor_load_and_wait(&buffer[32 * first_line], 1024, &map, 20, 5);
    for (unsigned i = 0; i < 256; i++) {
      unsigned line = first_line + i / 32, chunk = i / 4 % 8 ^ line % (WIDTH / 16);
      unsigned x = 20 + i % (WIDTH / 4), y = 5 + i / (WIDTH / 4);
      CHECK_EQ(buffer[32 * line + 4 * chunk + i % 4], y * 64 + x);
    }
  }
}
