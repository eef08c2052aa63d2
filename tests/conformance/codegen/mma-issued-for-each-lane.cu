// A tcgen05.mma with no guard is issued in a loop over the active lanes, and an elected one just
// once.
//
// RULE: tcgen05.mma-single-thread
// REQUIRES: nvdisasm
// DEFINE: %{sass} = %compile %s --build release --emit sass --arch
// RUN: %{sass} sm_100a -D GUARD=true | FileCheck %s
// RUN: %{sass} sm_100a -D "GUARD=elect()" | not FileCheck %s

#include "gpusem.cuh"

extern "C" __global__ void test(unsigned d, unsigned long long a, unsigned long long b,
                                unsigned shape) {
  // CHECK: UTCHMMA
  // CHECK: BRA.U.ANY
  if (GUARD)
    asm volatile("tcgen05.mma.cta_group::1.kind::f16 [%0], %1, %2, %3, 1;"
                 :
                 : "r"(d), "l"(a), "l"(b), "r"(shape)
                 : "memory");
}
