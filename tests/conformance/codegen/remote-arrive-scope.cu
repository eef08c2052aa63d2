// An arrival at a peer's mbarrier waits for earlier stores only if it has cluster scope.
//
// The default is CTA scope, even with a `.shared::cluster` address.
//
// RULE: memory.scope-too-narrow
// REQUIRES: nvdisasm
// DEFINE: %{sass} = %compile %s --build release --emit sass --arch
// RUN: %{sass} sm_90a -D SCOPE=cluster | FileCheck %s
// RUN: %{sass} sm_100a -D SCOPE=cluster | FileCheck %s
// RUN: %{sass} sm_100a -D SCOPE=cta | not FileCheck %s

#include "gpusem.cuh"

extern "C" __global__ void test(unsigned *out, unsigned bar) {
  // CHECK: STG
  out[0] = 1;
  // CHECK: MEMBAR.ALL.GPU
  // CHECK: SYNCS.ARRIVE
  mbarrier_arrive<scope::SCOPE>(cluster_ptr<mbarrier>{bar});
}
