// wgmma is no barrier: every warp reads all of B, so it must have heard from those that wrote it.
//
// RULE: wgmma.result
// REQUIRES: wgmma
// RUN: %launch %s --block 128 -D SYNC=__syncthreads
// RUN: %launch %s --block 128 -D SYNC=__syncwarp --expect race %if model %{ 2>&1 | FileCheck %s %}

#include "gpusem.cuh"
#include "gpusem/wgmma.cuh"

extern "C" __global__ void test(unsigned *out) {
  __shared__ plain_operand<16> right;
  const reference_matrix a{element::f16, 1}, b{element::f16, 2};
  unsigned left[4];
  a.load_fragment(left, 16 * warp_rank());
  pin(left);
  right.fill(b);
  fence_proxy_async();
  SYNC();

  float d[8] = {};
  // CHECK: warps-read-all-of-b.cu:[[@LINE+1]]
  WGMMA_BATCH(d, wgmma_f16(d, left, right.descriptor()));
  CHECK_PRODUCT(d, a, b, 16);
}
