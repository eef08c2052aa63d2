// Strong accesses that overlap only in part are outside the memory model, unless they are ordered.
//
// RULE: memory.mixed-size-race
// REQUIRES: sm_80+
// RUN: %launch %s --block 64 -D READ=unsigned -D ORDERED=0
// RUN: %launch %s --block 64 -D READ=short -D ORDERED=1
// RUN: %launch %s --block 64 -D READ=short -D ORDERED=0 \
// RUN:   --expect undefined:memory.mixed-size-race %if model %{ 2>&1 | FileCheck %s %}

#include "gpusem.cuh"

// CHECK: mixed-size-race.cu:{{[0-9]+}}: undefined
extern "C" __global__ void test(unsigned *out) {
  if (threadIdx.x == 0)
    store<scope::cta, order::relaxed>(out, pattern(0));
  if (ORDERED)
    __syncthreads();
  if (threadIdx.x == 32) {
    READ seen = *reinterpret_cast<volatile READ *>(out);
    CHECK_TRUE(seen == static_cast<READ>(pattern(0)) || (!ORDERED && seen == 0));
  }
}
