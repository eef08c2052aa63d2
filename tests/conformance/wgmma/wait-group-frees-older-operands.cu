// After wait_group 1 the older group's operand may be overwritten, and the newest group's may not.
//
// RULE: wgmma.wait-group, wgmma.same-shape-chain
// REQUIRES: wgmma
// RUN: %launch %s --block 128 -D REFILLED=0
// RUN: %launch %s --block 128 -D REFILLED=1 --expect race %if model %{ 2>&1 | FileCheck %s %}

#include "gpusem.cuh"
#include "gpusem/wgmma.cuh"

extern "C" __global__ void test(unsigned *out) {
  __shared__ plain_operand<64> left;
  __shared__ plain_operand<16> stages[2];
  const reference_matrix a{element::f16, 1}, b{element::f16, 2}, c{element::f16, 3};
  left.fill(a);
  stages[0].fill(b);
  stages[1].fill(c);
  publish_operands();

  float d[8] = {};
  pin(d);
  wgmma_fence();
  for (auto &stage : stages) {
    wgmma_f16(d, left.descriptor(), stage.descriptor());
    wgmma_commit_group();
  }
  wgmma_wait_group<1>();
  // CHECK: wait-group-frees-older-operands.cu:[[@LINE+1]]
  poison(&stages[REFILLED].words[0][0][0][0] + thread_rank());
  wgmma_wait_group<0>();
  pin(d);
  for (unsigned i = 0; i < 8; i++)
    CHECK_EQ(d[i], reference_product(a, b, 16, i) + reference_product(a, c, 16, i));
}
