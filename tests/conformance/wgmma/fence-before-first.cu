// A warpgroup's first wgmma needs a wgmma.fence before it.
//
// RULE: wgmma.fence-required
// REQUIRES: wgmma
// RUN: %launch %s --block 128 -D FENCE=1
// RUN: %launch %s --block 128 -D FENCE=0 --expect undefined:wgmma.fence-required \
// RUN:   %if model %{ 2>&1 | FileCheck %s %}

#include "gpusem.cuh"
#include "gpusem/wgmma.cuh"

extern "C" __global__ void test(unsigned *out) {
  __shared__ f16_operands operands;
  operands.fill_and_publish();

  float d[8] = {};
  pin(d);
  if (FENCE)
    wgmma_fence();
  // CHECK: fence-before-first.cu:[[@LINE+1]]: undefined
  operands.multiply(d);
  wgmma_commit_group();
  wgmma_wait_group();
  pin(d);
  for (unsigned i = 0; i < 8; i++)
    CHECK_EQ(d[i], operands.product(i));
}
