// In converged code the mask of elect.sync leaves no trace, so a GPU can't show that it is wrong.
//
// Under a divergent branch it does: that is the control.
//
// RULE: warp.caller-in-mask
// REQUIRES: nvdisasm
// DEFINE: %{sass} = %compile %s --build release --emit sass --arch sm_90a
// RUN: %{sass} -D DIVERGENT=0 -D MASK=0xffffffff -o %t.all
// RUN: %{sass} -D DIVERGENT=0 -D MASK=0x0000ff00 -o %t.some
// RUN: diff %t.all %t.some
// RUN: FileCheck %s < %t.some
// RUN: %{sass} -D DIVERGENT=1 -D MASK=0x0000ff00 | not FileCheck %s

#include "gpusem.cuh"

extern "C" __global__ void test(unsigned *out) {
  // CHECK-NOT: 0xff00
  // CHECK: ELECT
  // CHECK-NOT: 0xff00
  if (!DIVERGENT || threadIdx.x / 8 == 1)
    out[threadIdx.x] = elect(MASK);
  out[32 + threadIdx.x] = 1;
}
