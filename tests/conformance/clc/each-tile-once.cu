// In a work-stealing loop each CTA of the grid either starts or is named by one answer, never both.
// The shared memory keeps the grid from being resident all at once.
//
// RULE: clc.cancel-unique, clc.response
// REQUIRES: clc
// RUN: %launch %s --grid 400 --smem 90000 --then verify
// RUN: %launch %s --grid 10,8,5 --smem 90000 --then verify

#include "gpusem.cuh"
#include "gpusem/clc.cuh"

__device__ unsigned number(uint3 cta) {
  return cta.x + gridDim.x * (cta.y + gridDim.y * cta.z);
}

extern "C" __global__ void test(unsigned *out) {
  __shared__ clc_answer answer;
  __shared__ mbarrier answered;
  mbarrier_init(&answered, 1);
  uint3 cta = blockIdx;
  for (unsigned round = 0;; round++) {
    CHECK_TRUE(cta.x < gridDim.x && cta.y < gridDim.y && cta.z < gridDim.z);
    CHECK_EQ(atomicAdd(&out[number(cta)], 1), 0);
    clc_ask(&answer, &answered, round % 2);
    if (!clc_is_canceled(answer))
      return;
    cta = clc_first_cta(answer);
  }
}

extern "C" __global__ void verify(unsigned *out) {
  CHECK_EQ(out[number(blockIdx)], 1);
}
