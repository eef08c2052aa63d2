// After a CTA barrier, one thread's atomic publishes the whole CTA's stores to the last CTA to end.
//
// RULE: memory.causality-transitive, memory.release-through-rmw
// REQUIRES: sm_80+
// RUN: %launch %s --grid 3 --block 40 -D ORDER=acq_rel
// RUN: %launch %s --grid 3 --block 40 -D ORDER=release --expect race \
// RUN:   %if model %{ 2>&1 | FileCheck %s %}

#include "gpusem.cuh"

extern "C" __global__ void test(unsigned *out) {
  __shared__ bool is_last;
  unsigned *finished = &out[0], *parts = &out[32], *sums = &out[1024];

  parts[blockIdx.x * blockDim.x + threadIdx.x] = pattern(threadIdx.x, blockIdx.x);
  __syncthreads();
  if (threadIdx.x == 0)
    is_last = fetch_add<scope::gpu, order::ORDER>(finished, 1) == gridDim.x - 1;
  __syncthreads();
  if (!is_last)
    return;

  for (unsigned cta = 0; cta < gridDim.x; cta++) {
    // CHECK: last-cta-gathers.cu:[[@LINE+1]]: race
    unsigned part = parts[cta * blockDim.x + threadIdx.x];
    CHECK_EQ(part, pattern(threadIdx.x, cta));
    sums[threadIdx.x] += part;
  }
}
