// Each CTA has its own instance of a barrier, so arrivals from the rest of the grid never reach it.
//
// RULE: mbarrier.phase-needs-zero-pending
// REQUIRES: sm_80+
// RUN: %launch %s --grid 2 --block 4 -D COUNT=4
// RUN: %launch %s --grid 2 --block 4 -D COUNT=8 --expect deadlock 2>&1 | FileCheck %s

#include "gpusem.cuh"

extern "C" __global__ void test(unsigned *out) {
  __shared__ mbarrier bar;
  unsigned *row = out + blockIdx.x * blockDim.x;
  unsigned opposite = blockDim.x - 1 - threadIdx.x;

  if (threadIdx.x == 0)
    mbarrier_init(&bar, COUNT);
  __syncthreads();

  row[threadIdx.x] = pattern(threadIdx.x, blockIdx.x);
  mbarrier_arrive(&bar);
  // CHECK: barriers-are-per-cta.cu:[[@LINE+1]]: deadlock: CTA (0,0,0) thread (0,0,0)
  mbarrier_wait(&bar, 0);
  CHECK_EQ(row[opposite], pattern(opposite, blockIdx.x));
}
