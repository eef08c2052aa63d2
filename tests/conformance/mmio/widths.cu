// An mmio access has the width that was written, when all of its value is used.
//
// A device register may answer to one width alone.
//
// RULE: memory.mmio-always-performed
// REQUIRES: nvdisasm, sm_80+
// DEFINE: %{sass} = %compile %s --build release --emit sass --arch
// RUN: %launch %s
// RUN: %{sass} sm_80 | FileCheck %s
// RUN: %{sass} sm_120a | FileCheck %s
// RUN: %{sass} sm_120a -D ACCESS=weak | not FileCheck %s

#include "Inputs/mmio.cuh"

extern "C" __global__ void test(unsigned *out) {
  unsigned long long address = global_address(out), wide;
  unsigned half;
  // CHECK: STG.E.64.MMIO.SYS
  asm volatile(MMIO("st", "u64") " [%0], 0x1122334455667788;" ::"l"(address) : "memory");
  // CHECK: STG.E.U8.MMIO.SYS
  asm volatile(MMIO("st", "u8") " [%0+1], 0xee;" ::"l"(address) : "memory");
  // CHECK: LDG.E.U16.MMIO.SYS
  asm volatile(MMIO("ld", "u16") " %0, [%1];" : "=r"(half) : "l"(address) : "memory");
  // CHECK: LDG.E.64.MMIO.SYS
  asm volatile(MMIO("ld", "u64") " %0, [%1];" : "=l"(wide) : "l"(address) : "memory");
  CHECK_EQ(half, 0xee88);
  CHECK_EQ(wide, 0x112233445566ee88);
}
