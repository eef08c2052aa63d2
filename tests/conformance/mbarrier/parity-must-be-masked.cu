// A parity is 0 or 1, not a phase number: 2 is invalid in a register and refused as a constant.
//
// RULE: mbarrier.wait-operand-valid
// REQUIRES: sm_80+
// RUN: %launch %s --arg u32:1 -D LAST=0
// RUN: %launch %s --arg u32:3 -D LAST=0 --expect undefined:mbarrier.wait-operand-valid
// RUN: %launch %s --arg u32:1 -D LAST=2 --expect rejected 2>&1 | FileCheck %s
// CHECK: unexpected value '2', expected to be 0 or 1

#include "gpusem.cuh"

extern "C" __global__ void test(unsigned mask) {
  __shared__ mbarrier bar;

  mbarrier_init(&bar, 1);
  for (unsigned phase = 0; phase < 3; phase++) {
    mbarrier_arrive(&bar);
    mbarrier_wait(&bar, phase & mask);
  }

  unsigned ended;
  asm volatile("{ .reg .pred p; mbarrier.test_wait.parity.shared.b64 p, [%1], %2; "
               "selp.u32 %0, 1, 0, p; }"
               : "=r"(ended)
               : "r"(shared_address(&bar)), "n"(LAST)
               : "memory");
  CHECK_EQ(ended, 1);
}
