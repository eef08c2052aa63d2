// mmio accesses to different addresses are issued in program order, where weak loads are hoisted.
//
// This is the order of the instructions, and says nothing of the order in which a device sees them.
//
// RULE: memory.mmio-always-performed
// REQUIRES: nvdisasm, sm_80+
// DEFINE: %{sass} = %compile %s --build release --emit sass --arch
// RUN: %launch %s
// RUN: %{sass} sm_90a | FileCheck %s
// RUN: %{sass} sm_121 | FileCheck %s
// RUN: %{sass} sm_121 -D ACCESS=weak | not FileCheck %s

#include "Inputs/mmio.cuh"

extern "C" __global__ void test(unsigned *out) {
  // CHECK: STG.E{{.*}}+0x40]
  mmio_store(&out[16], pattern(0));
  // CHECK: LDG.E{{.*}}+0x20]
  unsigned status = mmio_load(&out[8]);
  // CHECK: STG.E{{.*}}+0x60]
  mmio_store(&out[24], status + pattern(1));
  // CHECK: LDG.E{{.*}}+0x10]
  unsigned other = mmio_load(&out[4]);
  CHECK_EQ(other, 0);
  CHECK_EQ(out[24], pattern(1));
}
