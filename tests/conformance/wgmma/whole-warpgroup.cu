// Four consecutive warps make a warpgroup only if the first one's rank is a multiple of 4.
//
// RULE: wgmma.whole-warpgroup
// REQUIRES: wgmma
// RUN: %launch %s --block 256 -D FIRST_WARP=4
// RUN: %launch %s --block 256 -D FIRST_WARP=1 --unbounded \
// RUN:   --expect undefined:wgmma.whole-warpgroup %if model %{ 2>&1 | FileCheck %s %}

#include "gpusem.cuh"
#include "gpusem/wgmma.cuh"

extern "C" __global__ void test(unsigned *out) {
  __shared__ f16_operands operands;
  operands.fill_and_publish();

  if (warp_rank() - FIRST_WARP < 4) {
    float d[8] = {};
    // CHECK: whole-warpgroup.cu:[[@LINE+1]]: undefined
    WGMMA_BATCH(d, operands.multiply(d));
    for (unsigned i = 0; i < 8; i++)
      CHECK_EQ(d[i], operands.product(i));
  }
}
