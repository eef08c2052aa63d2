// Operands written by ordinary stores need a proxy fence as well as a barrier.
//
// RULE: wgmma.smem-needs-proxy-fence
// REQUIRES: wgmma
// RUN: %launch %s --block 128 -D FENCE=1
// RUN: %launch %s --block 128 -D FENCE=0 --expect undefined:wgmma.smem-needs-proxy-fence \
// RUN:   %if model %{ 2>&1 | FileCheck %s %}

#include "gpusem.cuh"
#include "gpusem/wgmma.cuh"

extern "C" __global__ void test(unsigned *out) {
  __shared__ plain_operand<64> left;
  __shared__ plain_operand<16> right;
  const reference_matrix a{element::f16, 1}, b{element::f16, 2};
  left.fill(a);
  right.fill(b);
  if (FENCE)
    fence_proxy_async_shared();
  __syncthreads();

  float d[8] = {};
  // CHECK: stores-need-proxy-fence.cu:[[@LINE+1]]: undefined
  WGMMA_BATCH(d, wgmma_f16(d, left.descriptor(), right.descriptor()));
  CHECK_PRODUCT(d, a, b, 16);
}
