// An mbarrier wait invalidates L1 only if it has cluster scope, which a peer's global writes need.
//
// RULE: memory.scope-too-narrow
// REQUIRES: nvdisasm
// DEFINE: %{sass} = %compile %s --build release --emit sass --arch
// RUN: %{sass} sm_90a -D SCOPE=cluster | FileCheck %s
// RUN: %{sass} sm_120a -D SCOPE=cluster | FileCheck %s
// RUN: %{sass} sm_120a -D SCOPE=cta | not FileCheck %s

#include "gpusem.cuh"

extern "C" __global__ void test(unsigned *out) {
  __shared__ mbarrier bar;
  // CHECK: SYNCS.PHASECHK
  // CHECK: CCTL.IVALL
  // CHECK: LDG
  if (mbarrier_try_wait<scope::SCOPE>(&bar, 0))
    out[0] = out[1];
}
