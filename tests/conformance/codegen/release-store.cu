// A release store is a memory barrier of its scope, and then a strong store.
//
// RULE: memory.release-acquire
// REQUIRES: nvdisasm
// DEFINE: %{sass} = %compile %s --build release --emit sass --arch
// RUN: %{sass} sm_80 -D ORDER=release | FileCheck %s
// RUN: %{sass} sm_100a -D ORDER=release | FileCheck %s
// RUN: %{sass} sm_121 -D ORDER=release | FileCheck %s
// RUN: %{sass} sm_121 -D ORDER=relaxed | not FileCheck %s

#include "gpusem.cuh"

extern "C" __global__ void test(unsigned *out) {
  // CHECK: STG.E {{.*}}+0x40]
  out[16] = 1;
  // CHECK: MEMBAR.ALL.SYS
  // CHECK: ST{{G?}}.E.STRONG.SYS
  store<scope::sys, order::ORDER>(out, 1);
}
