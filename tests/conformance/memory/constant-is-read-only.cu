// A generic pointer may read constant memory as it does global, but may write only the latter.
//
// RULE: memory.read-only
// REQUIRES: sm_80+
// RUN: %launch %s --arg u32:0
// RUN: %launch %s --arg u32:1 --unbounded --expect undefined:memory.read-only \
// RUN:   %if model %{ 2>&1 | FileCheck %s %}

#include "gpusem.cuh"

__device__ unsigned in_global = pattern(0);
__constant__ unsigned in_constant = pattern(1);

extern "C" __global__ void test(unsigned to_constant) {
  unsigned *written = to_constant ? &in_constant : &in_global;
  unsigned *other = to_constant ? &in_global : &in_constant;

  CHECK_EQ(*other, pattern(!to_constant));
  // CHECK: constant-is-read-only.cu:[[@LINE+1]]: undefined
  asm volatile("st.u32 [%0], %1;" ::"l"(written), "r"(pattern(2)) : "memory");
  CHECK_EQ(*written, pattern(2));
}
