// Once other code has changed the accumulator, the next wgmma needs a new fence.
//
// RULE: wgmma.fence-required
// REQUIRES: wgmma
// RUN: %launch %s --block 128 -D FENCE_FIRST=0
// RUN: %launch %s --block 128 -D FENCE_FIRST=1 --expect undefined:wgmma.fence-required \
// RUN:   %if model %{ 2>&1 | FileCheck %s %}

#include "gpusem.cuh"
#include "gpusem/wgmma.cuh"

extern "C" __global__ void test(unsigned *out) {
  __shared__ f16_operands operands;
  operands.fill_and_publish();

  float d[8] = {};
  WGMMA_BATCH(d, operands.multiply(d));
  if (FENCE_FIRST)
    wgmma_fence();
  pin(d);
  for (float &sum : d)
    sum *= 4;
  pin(d);
  if (!FENCE_FIRST)
    wgmma_fence();
  // CHECK: fence-after-rescaling.cu:[[@LINE+1]]: undefined
  operands.multiply(d);
  wgmma_commit_group();
  wgmma_wait_group();
  pin(d);
  for (unsigned i = 0; i < 8; i++)
    CHECK_EQ(d[i], 5 * operands.product(i));
}
