// mmio accesses bring no fence and no cache invalidation, so a doorbell needs a fence of its own.
//
// RULE: memory.mmio-form
// REQUIRES: nvdisasm, sm_80+
// DEFINE: %{sass} = %compile %s --build release --emit sass --arch
// RUN: %launch %s -D FENCED=0
// RUN: %{sass} sm_80 -D FENCED=0 | FileCheck %s
// RUN: %{sass} sm_100a -D FENCED=0 | FileCheck %s
// RUN: %{sass} sm_100a -D FENCED=1 | not FileCheck %s

#include "Inputs/mmio.cuh"

extern "C" __global__ void test(unsigned *out) {
  // CHECK-NOT: {{MEMBAR|CCTL}}
  out[0] = pattern(0);
  if (FENCED)
    fence<scope::sys>();
  // CHECK: STG.E.MMIO.SYS
  // CHECK-NOT: {{MEMBAR|CCTL}}
  mmio_store(&out[1], pattern(1));
  // CHECK: LDG.E.MMIO.SYS
  // CHECK-NOT: {{MEMBAR|CCTL}}
  // CHECK: EXIT
  CHECK_EQ(mmio_load(&out[1]), pattern(1));
}
