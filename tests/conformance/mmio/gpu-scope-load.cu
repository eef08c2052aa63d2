// With 8 in its scope field, an mmio load reads LDG.E.MMIO.GPU, with the same registers and
// address.
//
// PTX has no such form, but other encoders emit it. It is disassembled here, and never launched.
// The controls are an encoder's slips: the evict-first hint in place of the scope, and one flipped
// bit in the scope or in the address.
//
// REQUIRES: nvdisasm
// DEFINE: %{patch} = %compile %t.cubin --arch sm_121 --build release -o %t.after --patch
// DEFINE: %{both} = cat %t.before %t.after
// RUN: %compile %s --arch sm_121 --build release --emit cubin -o %t.cubin
// RUN: %compile %t.cubin --arch sm_121 --build release -o %t.before
// RUN: %{patch} LDG.E.MMIO.SYS:77-80=8
// RUN: %{both} | FileCheck %s
//
// RUN: %{patch} LDG.E.MMIO.SYS:77-80=0 --patch LDG.E:84-86=0
// RUN: %{both} | FileCheck %s --check-prefix EVICT
// RUN: %{both} | not FileCheck %s
// RUN: %{patch} LDG.E.MMIO.SYS:77-80=9
// RUN: %{both} | not FileCheck %s
// RUN: %{patch} LDG.E.MMIO.SYS:77-80=8 --patch LDG.E.MMIO.GPU:42-42=1
// RUN: %{both} | not FileCheck %s

#include "Inputs/mmio.cuh"

extern "C" __global__ void test(unsigned *out) {
  // CHECK: {{ }}LDG.E.MMIO.SYS [[VALUE:R[0-9]+]], [[ADDRESS:\[.+\+0x40\]]] ;
  // CHECK: {{ }}LDG.E.MMIO.GPU [[VALUE]], [[ADDRESS]] ;
  // EVICT: {{ }}LDG.E.EF R
  out[0] = mmio_load(&out[16]);
}
