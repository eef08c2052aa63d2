// wgmma needs sm_90a itself: plain sm_90 lacks it, and so does the next generation.
//
// RULE: wgmma.target
// REQUIRES: wgmma
// RUN: %launch %s --block 128
// RUN: %launch %s --block 128 --arch sm_90 --build release --expect rejected 2>&1 | FileCheck %s
// RUN: %launch %s --block 128 --arch sm_100a --build release --expect rejected 2>&1 | FileCheck %s
// CHECK: wgmma.mma_async{{.*}} not supported on .target 'sm_{{90|100a}}'

#include "gpusem.cuh"
#include "gpusem/wgmma.cuh"

extern "C" __global__ void test(unsigned *out) {
  __shared__ plain_operand<64> both;
  const reference_matrix a{element::f16, 1};
  both.fill(a);
  publish_operands();

  float d[8] = {};
  WGMMA_BATCH(d, wgmma_f16(d, both.descriptor(), both.descriptor()));
  CHECK_PRODUCT(d, a, a, 16);
}
