// A debug build has the same mmio instructions as a release build.
//
// RULE: memory.mmio-always-performed
// REQUIRES: nvdisasm, sm_80+
// DEFINE: %{sass} = %compile %s --build debug --emit sass --arch
// RUN: %launch %s
// RUN: %{sass} sm_90a | FileCheck %s
// RUN: %{sass} sm_121 | FileCheck %s
// RUN: %{sass} sm_121 -D ACCESS=volatile | not FileCheck %s

#include "Inputs/mmio.cuh"

extern "C" __global__ void test(unsigned *out) {
  // CHECK: {{ }}STG.E.MMIO.SYS [
  mmio_store(out, pattern(0));
  // CHECK: {{ }}LDG.E.MMIO.SYS R
  CHECK_EQ(mmio_load(out), pattern(0));
}
