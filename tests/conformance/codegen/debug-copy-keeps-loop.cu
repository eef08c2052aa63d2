// In a debug build, even an elected bulk copy is issued in a per-lane loop.
//
// REQUIRES: nvdisasm
// DEFINE: %{sass} = %compile %s --emit sass --arch
// RUN: %{sass} sm_90a --build debug | FileCheck %s
// RUN: %{sass} sm_100a --build debug | FileCheck %s
// RUN: %{sass} sm_90a --build release | not FileCheck %s

#include "gpusem.cuh"

extern "C" __global__ void test(unsigned *out) {
  __shared__ mbarrier loaded;
  __shared__ alignas(128) unsigned tile[256];
  // CHECK: UBLKCP.S.G
  // CHECK: BRA.U.ANY
  if (elect())
    bulk_load(tile, out, sizeof tile, &loaded);
}
