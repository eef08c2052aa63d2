// Warpgroups may pass different descriptors, but the warps of one warpgroup may not.
//
// RULE: wgmma.descriptor-uniform
// REQUIRES: wgmma
// RUN: %launch %s --block 256 -D WARPS_PER_OPERAND=4
// RUN: %launch %s --block 256 -D WARPS_PER_OPERAND=2 --unbounded \
// RUN:   --expect undefined:wgmma.descriptor-uniform %if model %{ 2>&1 | FileCheck %s %}

#include "gpusem.cuh"
#include "gpusem/wgmma.cuh"

extern "C" __global__ void test(unsigned *out) {
  __shared__ plain_operand<64> left;
  __shared__ plain_operand<16> right[2];
  const reference_matrix a{element::f16, 1}, b[] = {{element::f16, 2}, {element::f16, 3}};
  left.fill(a);
  right[0].fill(b[0]);
  right[1].fill(b[1]);
  publish_operands();

  unsigned mine = warp_rank() / WARPS_PER_OPERAND % 2;
  float d[8] = {};
  // CHECK: descriptor-uniform.cu:[[@LINE+1]]: undefined
  WGMMA_BATCH(d, wgmma_f16(d, left.descriptor(), right[mine].descriptor()));
  CHECK_PRODUCT(d, a, b[mine], 16);
}
