// brx.idx takes each lane to the label of its index, and an index past the list is invalid.
//
// RULE: control.target-valid
// REQUIRES: sm_80+
// RUN: %launch %s --block 3
// RUN: %launch %s --block 4 --unbounded --expect undefined:control.target-valid \
// RUN:   %if model %{ 2>&1 | FileCheck %s %}

#include "gpusem.cuh"

// CHECK: indexed-branch.cu:{{[0-9]+}}: undefined: CTA (0,0,0) thread (3,0,0)
extern "C" __global__ void test(unsigned *out) {
  unsigned reached;
  asm volatile("{ targets: .branchtargets first, second, third;"
               "  brx.idx %1, targets;"
               "  third: mov.u32 %0, 303; bra done;"
               "  first: mov.u32 %0, 101; bra done;"
               "  second: mov.u32 %0, 202;"
               "  done: }"
               : "=r"(reached)
               : "r"(threadIdx.x));
  CHECK_EQ(reached, 101 * (threadIdx.x + 1));
}
