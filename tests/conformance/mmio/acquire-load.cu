// An mmio load may acquire from PTX 9.3 on, which adds an invalidation; earlier toolkits refuse it.
//
// RULE: memory.mmio-form
// REQUIRES: nvdisasm
// DEFINE: %{sass} = %compile %s --build release --emit sass --arch
// DEFINE: %{acquire} = -D ACCESS=mmio.acquire.sys
// RUN: %{sass} sm_90a | not FileCheck %s
// RUN: %if toolkit-12 || toolkit-{{13.[012]}} \
// RUN:   %{ not %{sass} sm_90a %{acquire} 2>&1 | FileCheck %s --check-prefix REFUSED %} \
// RUN:   %else %{ %{sass} sm_90a %{acquire} | FileCheck %s %}

#include "Inputs/mmio.cuh"

extern "C" __global__ void test(unsigned *out) {
  // REFUSED: '.mmio' requires modifier '.relaxed'
  // CHECK: LDG.E.MMIO.SYS
  // CHECK: CCTL.IVALL
  out[0] = mmio_load(&out[1]);
}
