// A `!` on a reduction's predicate negates each vote, and not the result.
//
// RULE: barrier.red-result
// REQUIRES: sm_80+
// RUN: %launch %s --block 64

#include "gpusem.cuh"

extern "C" __global__ void test(unsigned *out) {
  unsigned against, all_against, any_against;

  asm volatile("{ .reg .pred vote, all, any;\n"
               "setp.lt.u32 vote, %3, 5;\n"
               "barrier.red.popc.u32 %0, 1, !vote;\n"
               "barrier.red.and.pred all, 1, !vote;\n"
               "barrier.red.or.pred any, 1, !vote;\n"
               "selp.u32 %1, 1, 0, all;\n"
               "selp.u32 %2, 1, 0, any; }"
               : "=r"(against), "=r"(all_against), "=r"(any_against)
               : "r"(threadIdx.x)
               : "memory");
  CHECK_EQ(against, 59);
  CHECK_EQ(all_against, 0);
  CHECK_EQ(any_against, 1);
}
