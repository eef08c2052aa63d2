// A CTA's barriers are numbered 0 to 15, and a constant beyond that does not assemble.
//
// RULE: barrier.id-range, barrier.sync-waits
// REQUIRES: sm_80+
// RUN: %launch %s --block 64 -D ID=15
// RUN: %launch %s --block 64 -D ID=16 --expect rejected 2>&1 | FileCheck %s
// CHECK: Barrier number '16' out of range

#include "gpusem.cuh"

extern "C" __global__ void test(unsigned *out) {
  out[threadIdx.x] = pattern(threadIdx.x);
  asm volatile("bar.sync %0;" ::"n"(ID) : "memory");
  CHECK_EQ(out[63 - threadIdx.x], pattern(63 - threadIdx.x));
}
