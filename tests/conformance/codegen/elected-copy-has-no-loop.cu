// A bulk load by an elected lane is issued once, and one under `threadIdx.x == 0` in a per-lane
// loop.
//
// Both forms hold an ELECT, so only the backward branch tells them apart.
//
// RULE: elect.one-leader
// REQUIRES: nvdisasm
// DEFINE: %{sass} = %compile %s --build release --emit sass --arch
// RUN: %{sass} sm_90a -D ELECTED=1 | FileCheck %s
// RUN: %{sass} sm_100a -D ELECTED=1 | FileCheck %s
// RUN: %{sass} sm_121 -D ELECTED=1 | FileCheck %s
// RUN: %{sass} sm_90a -D ELECTED=0 -o %t
// RUN: not FileCheck %s < %t
// RUN: FileCheck %s --check-prefix LOOP < %t

#include "gpusem.cuh"

extern "C" __global__ void test(unsigned *out) {
  __shared__ mbarrier loaded;
  __shared__ alignas(128) unsigned tile[256];
  // CHECK: UBLKCP.S.G
  // CHECK-NOT: BRA.U.ANY
  // LOOP: UBLKCP.S.G
  // LOOP: BRA.U.ANY
  if (ELECTED ? threadIdx.x / 32 == 0 && elect() : threadIdx.x == 0)
    bulk_load(tile, out, sizeof tile, &loaded);
}
