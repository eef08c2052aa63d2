// An arrival with a count of 0 is invalid rather than idle, and as a constant it does not assemble.
//
// RULE: mbarrier.count-range
// REQUIRES: sm_90+
// RUN: %launch %s --arg u32:1 -D CONSTANT=1
// RUN: %launch %s --arg u32:0 -D CONSTANT=1 --expect undefined:mbarrier.count-range
// RUN: %launch %s --arg u32:1 -D CONSTANT=0 --expect rejected 2>&1 | FileCheck %s
// CHECK: 'mbarrier.arrive'{{.*}}value '0' expected to be a non-zero positive

#include "gpusem.cuh"

extern "C" __global__ void test(unsigned count) {
  __shared__ mbarrier bar;

  mbarrier_init(&bar, count + 1);
  mbarrier_arrive(&bar, count);
  CHECK_TRUE(!mbarrier_test_wait(&bar, 0));
  asm volatile("mbarrier.arrive.shared.b64 _, [%0], %1;" ::"r"(shared_address(&bar)), "n"(CONSTANT)
               : "memory");
  mbarrier_wait(&bar, 0);
}
