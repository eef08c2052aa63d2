// tcgen05.commit brings no memory barrier for the issuer's earlier stores, even when it is
// multicast.
//
// RULE: tcgen05.commit-no-generic-release
// REQUIRES: nvdisasm
// DEFINE: %{sass} = %compile %s --build release --emit sass --arch
// RUN: %{sass} sm_100a -D FENCED=0 | FileCheck %s
// RUN: %{sass} sm_100a -D FENCED=1 | not FileCheck %s

#include "gpusem.cuh"

extern "C" __global__ void test(unsigned word, unsigned bar, unsigned short ranks) {
  if (!elect())
    return;
  // CHECK-NOT: MEMBAR
  cluster_store({word}, 1);
  if (FENCED)
    fence<scope::cluster>();
  // CHECK: UTCBAR.MULTICAST
  asm volatile("tcgen05.commit.cta_group::1.mbarrier::arrive::one.shared::cluster"
               ".multicast::cluster.b64 [%0], %1;"
               :
               : "r"(bar), "h"(ranks)
               : "memory");
}
