// PTX that the compiler passes on and the assembler refuses is rejected, with the message.
//
// RULE: barrier.id-range
// REQUIRES: sm_80+
// RUN: %launch %s --block 64 -D BARRIER=15
// RUN: %launch %s --block 64 -D BARRIER=16 --expect rejected 2>&1 | FileCheck %s
// CHECK: Barrier number '16' out of range
// CHECK: gpusem: rejected

#include "gpusem.cuh"

extern "C" __global__ void test(unsigned *out) {
  out[threadIdx.x] = pattern(threadIdx.x);
  asm volatile("bar.sync %0;" ::"n"(BARRIER) : "memory");
  CHECK_EQ(out[63 - threadIdx.x], pattern(63 - threadIdx.x));
}
