// An acquiring atomic whose result is unused stays an atomic; a relaxed one becomes a reduction.
//
// RULE: memory.red-does-not-acquire
// REQUIRES: nvdisasm
// DEFINE: %{sass} = %compile %s --build release --emit sass --arch
// RUN: %{sass} sm_80 -D ORDER=acquire | FileCheck %s
// RUN: %{sass} sm_100a -D ORDER=acquire | FileCheck %s
// RUN: %{sass} sm_100a -D ORDER=relaxed | not FileCheck %s

#include "gpusem.cuh"
#include "gpusem/text.cuh"

extern "C" __global__ void test(unsigned *out) {
  // CHECK: ATOMG.E.ADD.STRONG.GPU
  // CHECK: CCTL.IVALL
  asm volatile("{ .reg .b32 old; atom." TEXT(ORDER) ".gpu.global.add.u32 old, [%0], 1; }" ::"l"(
                   global_address(&out[threadIdx.x]))
               : "memory");
  out[32] = out[33];
}
