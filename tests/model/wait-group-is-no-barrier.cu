// wgmma.wait_group does not hand one warp's fenced writes to another warp's product.
//
// REQUIRES: wgmma
// RUN: %launch %s --block 128 -D BARRIER=1
// RUN: %launch %s --block 128 -D BARRIER=0 --expect race 2>&1 | FileCheck %s

#include "gpusem.cuh"
#include "gpusem/wgmma.cuh"

extern "C" __global__ void test(unsigned *out) {
  __shared__ plain_operand<64> left;
  __shared__ plain_operand<16> right;
  const reference_matrix a{element::f16, 1}, b{element::f16, 2};
  left.fill(a);
  right.fill(b);
  fence_proxy_async();
  if (BARRIER)
    __syncthreads();
  wgmma_wait_group();

  float d[8] = {};
  // CHECK: wait-group-is-no-barrier.cu:[[@LINE+1]]: race
  WGMMA_BATCH(d, wgmma_f16(d, left.descriptor(), right.descriptor()));
  CHECK_PRODUCT(d, a, b, 16);
}
