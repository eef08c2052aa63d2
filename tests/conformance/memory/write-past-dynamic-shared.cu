// Dynamic shared memory ends where the launch says, whatever the kernel's tile needs.
//
// RULE: memory.out-of-bounds
// REQUIRES: sm_80+
// RUN: %launch %s --block 64 --smem 256
// RUN: %launch %s --block 64 --smem 252 --unbounded --expect undefined:memory.out-of-bounds \
// RUN:   %if model %{ 2>&1 | FileCheck %s %}

#include "gpusem.cuh"

extern "C" __global__ void test(unsigned *out) {
  extern __shared__ unsigned tile[];
  unsigned mirror = blockDim.x - 1 - threadIdx.x;

  // CHECK: write-past-dynamic-shared.cu:[[@LINE+1]]: undefined: CTA (0,0,0) thread (63,0,0)
  tile[threadIdx.x] = pattern(threadIdx.x);
  __syncthreads();
  CHECK_EQ(tile[mirror], pattern(mirror));
}
