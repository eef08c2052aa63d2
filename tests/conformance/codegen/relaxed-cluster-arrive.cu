// A relaxed arrival at the cluster barrier saves the GPU-wide memory barrier that the default has.
//
// REQUIRES: nvdisasm
// DEFINE: %{sass} = %compile %s --build release --emit sass --arch
// RUN: %{sass} sm_90a -D ARRIVE=cluster_arrive_relaxed | FileCheck %s
// RUN: %{sass} sm_100a -D ARRIVE=cluster_arrive_relaxed | FileCheck %s
// RUN: %{sass} sm_121 -D ARRIVE=cluster_arrive_relaxed | FileCheck %s
// RUN: %{sass} sm_90a -D ARRIVE=cluster_arrive | not FileCheck %s

#include "gpusem.cuh"

extern "C" __global__ void test(unsigned *out) {
  out[0] = 1;
  // CHECK-NOT: MEMBAR
  // CHECK: UCGABAR_ARV
  ARRIVE();
  // CHECK: UCGABAR_WAIT
  cluster_wait();
}
