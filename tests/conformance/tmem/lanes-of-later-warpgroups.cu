// Each warpgroup has the same four quarters, so warp 4 is back at lane 0 and not at lane 128.
// ptxas's check looks only at bits 22:21 of the address, so it would let lane 128 by.
//
// RULE: tmem.lane-quarter, tcgen05.fence-pair-hands-over
// REQUIRES: tmem
// RUN: %launch %s --block 384 -D QUARTER=warp%%4
// RUN: %launch %s --block 384 -D QUARTER=0 --expect undefined:tmem.lane-quarter \
// RUN:   %if model %{ 2>&1 | FileCheck %s %}
// RUN: %launch %s --block 384 -D QUARTER=warp --unbounded --expect undefined:tmem.lane-quarter \
// RUN:   %if model %{ 2>&1 | FileCheck %s %}

#include "gpusem.cuh"
#include "gpusem/tmem.cuh"

extern "C" __global__ void test(unsigned *out) {
  unsigned base = tmem_reserve(), warp = warp_rank(), group = warp / 4, next = (group + 1) % 3;
  tmem_write(own_quarter(base) + group, pattern(own_lane(), group));
  tmem_sync();
  unsigned quarter = group == 0 ? warp : QUARTER;
  // CHECK: lanes-of-later-warpgroups.cu:[[@LINE+1]]: undefined
  unsigned seen = tmem_read(at_lane(base, 32 * quarter) + next);
  tmem_release(base);
  CHECK_EQ(seen, pattern(own_lane(), next));
}
