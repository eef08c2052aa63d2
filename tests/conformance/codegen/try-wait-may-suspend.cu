// try_wait is the hardware's waiting form of the phase check, and test_wait the immediate one.
//
// REQUIRES: nvdisasm
// DEFINE: %{sass} = %compile %s --build release --emit sass --arch
// RUN: %{sass} sm_90a -D POLL=mbarrier_test_wait | FileCheck %s
// RUN: %{sass} sm_121 -D POLL=mbarrier_test_wait | FileCheck %s
// RUN: %{sass} sm_121 -D POLL=mbarrier_try_wait -o %t
// RUN: not FileCheck %s < %t
// RUN: FileCheck %s --check-prefix TRY < %t

#include "gpusem.cuh"

extern "C" __global__ void test(unsigned *out) {
  __shared__ mbarrier bar;
  // CHECK: SYNCS.PHASECHK.TRANS64 P
  // TRY: SYNCS.PHASECHK.TRANS64.TRYWAIT P
  out[0] = POLL(&bar, 0);
}
