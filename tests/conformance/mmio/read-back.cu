// An mmio load after a store to the same address is performed, and does not reuse the stored value.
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
  // CHECK: STG.E{{.*}}+0x40]
  mmio_store(&out[16], pattern(threadIdx.x));
  // CHECK: LDG.E{{.*}}+0x40]
  CHECK_EQ(mmio_load(&out[16]), pattern(0));
}
