// Bits 77 to 80 are all that tell an mmio store from a strong one, in sm_80 and sm_100a code alike.
//
// The changed instructions are disassembled, and never launched.
//
// REQUIRES: nvdisasm
// DEFINE: %{sass} = %compile %s --build release --emit sass --arch
// RUN: %{sass} sm_80 --patch STG.E.MMIO.SYS:77-80=10 | FileCheck %s
// RUN: %{sass} sm_100a --patch STG.E.MMIO.SYS:77-80=10 | FileCheck %s
// RUN: %{sass} sm_100a --patch STG.E.MMIO.SYS:77-80=11 | not FileCheck %s

#include "Inputs/mmio.cuh"

extern "C" __global__ void test(unsigned *out) {
  // CHECK: {{ }}STG.E.STRONG.SYS [{{.+}}+0x40], R
  mmio_store(&out[16], pattern(0));
}
