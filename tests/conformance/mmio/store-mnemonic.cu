// An mmio store is exactly STG.E.MMIO.SYS, which a volatile store is not.
//
// RULE: memory.mmio-always-performed
// REQUIRES: nvdisasm, sm_80+
// DEFINE: %{sass} = %compile %s --build release --emit sass --arch
// RUN: %launch %s
// RUN: %{sass} sm_80 | FileCheck %s
// RUN: %{sass} sm_100a | FileCheck %s
// RUN: %{sass} sm_121 | FileCheck %s
// RUN: %{sass} sm_121 -D ACCESS=volatile | not FileCheck %s

#include "Inputs/mmio.cuh"

extern "C" __global__ void test(unsigned *out) {
  // CHECK: {{ }}STG.E.MMIO.SYS [
  mmio_store(&out[threadIdx.x], pattern(1));
  CHECK_EQ(out[0], pattern(1));
}
