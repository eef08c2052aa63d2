// cp.async.cg goes around L1 and straight to shared memory, where `.ca` goes through it.
//
// RULE: cpasync.sizes
// REQUIRES: nvdisasm
// DEFINE: %{sass} = %compile %s --build release --emit sass --arch
// RUN: %{sass} sm_80 -D CACHE=cg | FileCheck %s
// RUN: %{sass} sm_120a -D CACHE=cg | FileCheck %s
// RUN: %{sass} sm_80 -D CACHE=ca | not FileCheck %s

#include "gpusem.cuh"
#include "gpusem/text.cuh"

extern "C" __global__ void test(unsigned *out, unsigned tile) {
  // CHECK: LDGSTS.E.BYPASS.128
  asm volatile("cp.async." TEXT(CACHE) ".shared.global [%0], [%1], 16;"
               :
               : "r"(tile), "l"(global_address(out))
               : "memory");
}
