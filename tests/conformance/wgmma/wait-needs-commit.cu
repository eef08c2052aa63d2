// wait_group 0 covers only what has been committed.
//
// RULE: wgmma.wait-group, wgmma.registers-in-flight
// REQUIRES: wgmma
// RUN: %launch %s --block 128 -D COMMIT=1
// RUN: %launch %s --block 128 -D COMMIT=0 --expect undefined:wgmma.registers-in-flight \
// RUN:   %if model %{ 2>&1 | FileCheck %s %}

#include "gpusem.cuh"
#include "gpusem/wgmma.cuh"

extern "C" __global__ void test(unsigned *out) {
  __shared__ plain_operand<64> left;
  __shared__ plain_operand<16> right;
  const reference_matrix a{element::f16, 1}, b{element::f16, 2};
  left.fill(a);
  right.fill(b);
  publish_operands();

  float d[8] = {};
  pin(d);
  wgmma_fence();
  wgmma_f16(d, left.descriptor(), right.descriptor());
  if (COMMIT)
    wgmma_commit_group();
  wgmma_wait_group();
  pin(d);
  // CHECK: wait-needs-commit.cu:[[@LINE+1]]: undefined
  CHECK_PRODUCT(d, a, b, 16);
}
