// The assembler keeps an mmio store that is overwritten and an mmio load whose value is unused.
//
// This is ordinary memory, so it shows the instructions and their values, and nothing of a device.
//
// RULE: memory.mmio-always-performed
// REQUIRES: nvdisasm, sm_80+
// DEFINE: %{sass} = %compile %s --build release --emit sass --arch
// RUN: %launch %s
// RUN: %{sass} sm_90a | FileCheck %s
// RUN: %{sass} sm_121 | FileCheck %s
// RUN: %{sass} sm_90a -D ACCESS=relaxed.sys | not FileCheck %s

#include "Inputs/mmio.cuh"

extern "C" __global__ void test(unsigned *out) {
  // CHECK-COUNT-2: STG.E{{.*}}+0x4000]
  mmio_store(&out[0x1000], poison_word);
  mmio_store(&out[0x1000], pattern(0));
  // CHECK-COUNT-2: LDG.E{{.*}}+0x4000]
  mmio_load(&out[0x1000]);
  CHECK_EQ(mmio_load(&out[0x1000]), pattern(0));
}
