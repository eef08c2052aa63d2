// On sm_80 an mbarrier is a plain shared word under atomics, so misuse acts otherwise than on
// sm_90.
//
// REQUIRES: nvdisasm
// DEFINE: %{sass} = %compile %s --build release --emit sass --arch
// RUN: %{sass} sm_80 | FileCheck %s
// RUN: %{sass} sm_90a -o %t
// RUN: not FileCheck %s < %t
// RUN: FileCheck %s --check-prefix UNIT < %t

#include "gpusem.cuh"

extern "C" __global__ void test() {
  __shared__ mbarrier bar;
  // CHECK: STS.64
  // UNIT: SYNCS.EXCH.64
  mbarrier_init(&bar, 2);
  // CHECK: ATOMS.ARRIVE.64
  // UNIT: SYNCS.ARRIVE
  mbarrier_arrive(&bar);
}
