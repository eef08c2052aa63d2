// Lanes may call different functions through one pointer, if each has the call's signature.
//
// RULE: control.target-valid
// REQUIRES: sm_80+
// RUN: %launch %s --block 2 -D SECOND=negate
// RUN: %launch %s --block 2 -D SECOND=subtract --unbounded \
// RUN:   --expect undefined:control.target-valid %if model %{ 2>&1 | FileCheck %s %}

#include "gpusem.cuh"

using unary = unsigned (*)(unsigned);

__device__ unsigned triple(unsigned value) {
  return 3 * value;
}

__device__ unsigned negate(unsigned value) {
  return 0 - value;
}

__device__ unsigned subtract(unsigned from, unsigned value) {
  return from - value;
}

__device__ unary functions[2];

extern "C" __global__ void test(unsigned *out) {
  functions[threadIdx.x] = threadIdx.x == 0 ? reinterpret_cast<unary>(SECOND) : triple;
  __syncthreads();
  // CHECK: indirect-call.cu:[[@LINE+1]]: undefined: CTA (0,0,0) thread (1,0,0)
  unsigned result = functions[threadIdx.x ^ 1](pattern(0));
  CHECK_EQ(result, threadIdx.x == 0 ? 3 * pattern(0) : 0 - pattern(0));
}
