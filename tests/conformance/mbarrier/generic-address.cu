// A generic address names the same barrier as its shared one, and may not point at global memory.
//
// RULE: mbarrier.placement, mbarrier.arrive-decrements
// REQUIRES: sm_80+
// RUN: %launch %s --arg buffer:8 --arg u32:0
// RUN: %launch %s --arg buffer:8 --arg u32:1 --unbounded --expect undefined:mbarrier.placement

#include "gpusem.cuh"

extern "C" __global__ void test(mbarrier *in_global, unsigned use_global) {
  __shared__ mbarrier in_shared;
  mbarrier *bar = use_global ? in_global : &in_shared;

  asm volatile("mbarrier.init.b64 [%0], 2;" ::"l"(bar) : "memory");
  asm volatile("mbarrier.arrive.b64 _, [%0];" ::"l"(bar) : "memory");
  CHECK_TRUE(!mbarrier_test_wait(&in_shared, 0));
  mbarrier_token token = mbarrier_arrive(&in_shared);

  unsigned ended;
  asm volatile("{ .reg .pred p; mbarrier.test_wait.b64 p, [%1], %2; selp.u32 %0, 1, 0, p; }"
               : "=r"(ended)
               : "l"(bar), "l"(token.state)
               : "memory");
  CHECK_EQ(ended, 1);
}
