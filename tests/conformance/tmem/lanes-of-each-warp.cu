// Only warp 0 may load with the lane bits of the address left at 0.
// Each other warp must name its own quarter. Under -G, ptxas checks that with the guardrail
// current_warp_owner_invalid.
//
// RULE: tmem.lane-quarter, tmem.geometry
// REQUIRES: tmem
// RUN: %launch %s --block 128 -D FORGETFUL=0
// RUN: %launch %s --block 128 -D FORGETFUL=1 --expect undefined:tmem.lane-quarter \
// RUN:   %if model %{ 2>&1 | FileCheck %s %}
// RUN: %launch %s --block 128 -D FORGETFUL=2 --expect undefined:tmem.lane-quarter \
// RUN:   %if model %{ 2>&1 | FileCheck %s %}
// RUN: %launch %s --block 128 -D FORGETFUL=3 --expect undefined:tmem.lane-quarter \
// RUN:   %if model %{ 2>&1 | FileCheck %s %}

#include "gpusem.cuh"
#include "gpusem/tmem.cuh"

extern "C" __global__ void test(unsigned *out) {
  unsigned base = tmem_reserve();
  tmem_write(own_quarter(base), pattern(own_lane(), 8));
  tmem_sync();
  // CHECK: lanes-of-each-warp.cu:[[@LINE+1]]: undefined
  unsigned seen = tmem_read(warp_rank() == FORGETFUL ? base : own_quarter(base));
  tmem_release(base);
  CHECK_EQ(seen, pattern(own_lane(), 8));
}
