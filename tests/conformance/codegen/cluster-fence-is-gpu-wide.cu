// A fence of cluster scope is the same code as one of GPU scope, so a GPU can't show it to be too
// narrow.
//
// RULE: memory.scope-too-narrow
// REQUIRES: nvdisasm
// DEFINE: %{sass} = %compile %s --build release --emit sass --arch
// RUN: %{sass} sm_100a -D SCOPE=cluster -o %t.cluster
// RUN: %{sass} sm_100a -D SCOPE=gpu -o %t.gpu
// RUN: diff %t.cluster %t.gpu
// RUN: FileCheck %s < %t.cluster
// RUN: %{sass} sm_100a -D SCOPE=cta | not FileCheck %s

#include "gpusem.cuh"

extern "C" __global__ void test(unsigned *out) {
  out[0] = 1;
  // CHECK: MEMBAR.ALL.GPU
  fence<scope::SCOPE>();
  out[1] = out[2];
}
