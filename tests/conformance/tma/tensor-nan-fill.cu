// A map may ask for NaN in place of zero outside the tensor. Which NaN is left to the hardware.
//
// RULE: tma.tensor-oob-fill
// REQUIRES: sm_90+
// RUN: %launch %s -D INFINITY_BITS=0x7f800000 -D SHIFT=0 \
// RUN:   --arg tensormap:type=f32,dims=4x2,box=4x2,oob=nan,fill=iota
// RUN: %launch %s -D INFINITY_BITS=0x7c00 -D SHIFT=16 \
// RUN:   --arg tensormap:type=f16,dims=8x2,box=8x2,oob=nan,fill=iota
// RUN: %launch %s -D INFINITY_BITS=0x7f80 -D SHIFT=16 \
// RUN:   --arg tensormap:type=bf16,dims=8x2,box=8x2,oob=nan,fill=iota

#include "gpusem.cuh"
#include "gpusem/tensor.cuh"

extern "C" __global__ void test(const __grid_constant__ tensor_map map) {
  __shared__ alignas(128) unsigned tile[8];
  poison(tile, 8);
  fence_proxy_async();

  tensor_load_and_wait(tile, sizeof tile, &map, 0, 1);
  for (unsigned i = 0; i < 4; i++) {
    CHECK_EQ(tile[i], 4 + i);
    CHECK_TRUE((tile[4 + i] & 0x7fffffff) >> SHIFT > INFINITY_BITS);
  }
  printf("observed: fill %08x\n", tile[4]);
}
