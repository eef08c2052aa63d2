// An mmio load takes no cache hint, so the assembler never makes LDG.E.EF of one.
//
// RULE: memory.mmio-form
// REQUIRES: nvdisasm
// DEFINE: %{sass} = %compile %s --build release --emit sass --arch
// RUN: %{sass} sm_121 -D ACCESS=weak.L1::evict_first | FileCheck %s
// RUN: %{sass} sm_121 | not FileCheck %s
// RUN: not %{sass} sm_121 -D ACCESS=mmio.relaxed.sys.L1::evict_first 2>&1 \
// RUN:   | FileCheck %s --check-prefix REFUSED

#include "Inputs/mmio.cuh"

extern "C" __global__ void test(unsigned *out) {
  // CHECK: {{ }}LDG.E.EF R
  // REFUSED: error{{.*}}'.evict_first'{{.*}}'.mmio'
  out[0] = mmio_load(&out[1]);
}
