// An acquire load of GPU scope invalidates L1 before the next load; one of CTA scope does not.
//
// RULE: memory.release-acquire, memory.scope-too-narrow
// REQUIRES: nvdisasm
// DEFINE: %{sass} = %compile %s --build release --emit sass --arch
// RUN: %{sass} sm_80 -D SCOPE=gpu | FileCheck %s
// RUN: %{sass} sm_100a -D SCOPE=gpu | FileCheck %s
// RUN: %{sass} sm_120a -D SCOPE=gpu | FileCheck %s
// RUN: %{sass} sm_120a -D SCOPE=cta | not FileCheck %s

#include "gpusem.cuh"

extern "C" __global__ void test(unsigned *out) {
  // CHECK: LD{{G?}}.E.STRONG
  // CHECK: CCTL.IVALL
  unsigned flag = load<scope::SCOPE, order::acquire>(out);
  // CHECK: LDG.E {{.*}}+0x40]
  out[1] = flag + out[16];
}
