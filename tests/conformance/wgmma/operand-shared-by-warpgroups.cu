// A warpgroup's wait covers only its own wgmma, so it may not yet overwrite a shared operand.
//
// RULE: wgmma.wait-group
// REQUIRES: wgmma
// RUN: %launch %s --block 256 -D BARRIER=1
// RUN: %launch %s --block 256 -D BARRIER=0 --expect race %if model %{ 2>&1 | FileCheck %s %}

#include "gpusem.cuh"
#include "gpusem/wgmma.cuh"

extern "C" __global__ void test(unsigned *out) {
  __shared__ f16_operands operands;
  operands.fill_and_publish();

  float d[8] = {};
  // CHECK: operand-shared-by-warpgroups.cu:[[@LINE+1]]
  WGMMA_BATCH(d, operands.multiply(d));
  if (BARRIER)
    __syncthreads();
  if (thread_rank() < 128)
    operands.right.fill({element::f16, 3}, thread_rank(), 128);
  for (unsigned i = 0; i < 8; i++)
    CHECK_EQ(d[i], operands.product(i));
}
