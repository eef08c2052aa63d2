// An mmio access through a generic address is still an mmio instruction.
//
// RULE: memory.mmio-form
// REQUIRES: nvdisasm, sm_80+
// DEFINE: %{sass} = %compile %s --build release --emit sass --arch
// RUN: %launch %s
// RUN: %{sass} sm_80 | FileCheck %s
// RUN: %{sass} sm_121 | FileCheck %s
// RUN: %{sass} sm_121 -D ACCESS=relaxed.sys | not FileCheck %s

#include "Inputs/mmio.cuh"

extern "C" __global__ void test(unsigned *out) {
  // The assembler can't tell which space a pointer from memory is in.
  unsigned *volatile &slot = *reinterpret_cast<unsigned *volatile *>(&out[2]);
  slot = out;
  unsigned *word = slot, seen;
  // CHECK: {{ }}ST.E.MMIO.SYS [
  asm volatile("st." TEXT(ACCESS) ".u32 [%0], %1;" ::"l"(word), "r"(pattern(0)) : "memory");
  // CHECK: {{ }}LD.E.MMIO.SYS R
  asm volatile("ld." TEXT(ACCESS) ".u32 %0, [%1];" : "=r"(seen) : "l"(word) : "memory");
  CHECK_EQ(seen, pattern(0));
  slot = nullptr;
}
