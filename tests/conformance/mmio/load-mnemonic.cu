// An mmio load is exactly LDG.E.MMIO.SYS, which a volatile load is not.
//
// RULE: memory.mmio-always-performed
// REQUIRES: nvdisasm, sm_80+
// DEFINE: %{sass} = %compile %s --build release --emit sass --arch
// RUN: %launch %s
// RUN: %{sass} sm_80 | FileCheck %s
// RUN: %{sass} sm_100a | FileCheck %s
// RUN: %{sass} sm_120a | FileCheck %s
// RUN: %{sass} sm_120a -D ACCESS=volatile | not FileCheck %s

#include "Inputs/mmio.cuh"

extern "C" __global__ void test(unsigned *out) {
  out[1] = pattern(1);
  // CHECK: {{ }}LDG.E.MMIO.SYS R
  CHECK_EQ(mmio_load(&out[1]), pattern(1));
}
