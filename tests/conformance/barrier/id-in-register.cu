// A barrier number from a register, which the assembler cannot check, must still be below 16.
//
// RULE: barrier.id-in-register
// REQUIRES: sm_80+
// RUN: %launch %s --block 64 --arg u32:15
// RUN: %launch %s --block 64 --arg u32:16 --unbounded --expect undefined:barrier.id-in-register \
// RUN:   %if model %{ 2>&1 | FileCheck %s %}

#include "gpusem.cuh"

extern "C" __global__ void test(unsigned barrier) {
  __shared__ unsigned words[64];
  unsigned partner = threadIdx.x ^ 32;

  poison(&words[partner]);
  __syncthreads();
  words[threadIdx.x] = pattern(threadIdx.x);
  // CHECK: id-in-register.cu:[[@LINE+1]]: undefined
  asm volatile("bar.sync %0;" ::"r"(barrier) : "memory");
  CHECK_EQ(words[partner], pattern(partner));
}
