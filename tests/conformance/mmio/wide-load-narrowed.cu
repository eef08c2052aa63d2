// A 64-bit mmio load of which only the low half is used becomes a 32-bit load.
//
// The PTX ISA does not speak of this. It matters to a device register that must be read whole.
//
// REQUIRES: nvdisasm
// DEFINE: %{sass} = %compile %s --build release --emit sass --arch
// RUN: %{sass} sm_80 -D WHOLE=0 | FileCheck %s
// RUN: %{sass} sm_121 -D WHOLE=0 | FileCheck %s
// RUN: %{sass} sm_80 -D WHOLE=1 | not FileCheck %s

#include "Inputs/mmio.cuh"

extern "C" __global__ void test(unsigned *out) {
  unsigned long long value;
  // CHECK: {{ }}LDG.E.MMIO.SYS R
  asm volatile(MMIO("ld", "u64") " %0, [%1];" : "=l"(value) : "l"(global_address(out)) : "memory");
  out[2] = value;
  if (WHOLE)
    out[3] = value >> 32;
}
