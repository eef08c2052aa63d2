// wgmma reads what a swizzling tensor load wrote, with no proxy fence, once the load is complete.
//
// RULE: wgmma.result, tma.tensor-swizzle, tma.no-touch-in-flight
// REQUIRES: wgmma
// RUN: %launch %s --block 128 -D WAIT_FIRST=1 \
// RUN:   --arg tensormap:type=f16,dims=32x80,box=32x80,swizzle=64,name=t --arg @t
// RUN: %launch %s --block 128 -D WAIT_FIRST=0 \
// RUN:   --arg tensormap:type=f16,dims=32x80,box=32x80,swizzle=64,name=t --arg @t \
// RUN:   --expect undefined:tma.no-touch-in-flight %if model %{ 2>&1 | FileCheck %s %}

#include "gpusem.cuh"
#include "gpusem/tensor.cuh"
#include "gpusem/wgmma.cuh"

extern "C" __global__ void test(const __grid_constant__ tensor_map map, unsigned *tensor) {
  __shared__ mbarrier loaded;
  __shared__ alignas(512) unsigned tile[80][16];
  const reference_matrix a{element::f16, 1}, b{element::f16, 2};
  for (unsigned i = thread_rank(); i < 80 * 16; i += 128)
    tensor[i] = i < 64 * 16 ? a.packed(i / 16, i % 16) : b.packed(i / 16 - 64, i % 16);
  if (thread_rank() == 0)
    mbarrier_init(&loaded, 1);
  publish_operands();

  if (block_leader()) {
    mbarrier_arrive_expect_tx(&loaded, sizeof tile);
    tensor_load(tile, &map, &loaded, 0, 0);
  }
  if (WAIT_FIRST)
    mbarrier_wait(&loaded, 0);
  __syncwarp();

  float d[8] = {};
  auto at = [](unsigned *start) { return matrix_descriptor(start, 16, 512, 64); };
  // CHECK: operands-from-tensor-loads.cu:[[@LINE+1]]
  WGMMA_BATCH(d, for (int k = 0; k < 16; k += 8) wgmma_f16(d, at(tile[0] + k), at(tile[64] + k)));
  mbarrier_wait(&loaded, 0);
  CHECK_PRODUCT(d, a, b, 32);
}
