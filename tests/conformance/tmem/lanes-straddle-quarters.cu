// From the middle of a quarter a shape of 16 lanes fits, and one of 32 reaches into the next
// warp's.
// ptxas's check looks only at the first lane, so it would let this by.
//
// RULE: tmem.lane-quarter, tmem.ld-st-shapes
// REQUIRES: tmem
// RUN: %launch %s --block 64 -D WIDE=0
// RUN: %launch %s --block 64 -D WIDE=1 --unbounded --expect undefined:tmem.lane-quarter \
// RUN:   %if model %{ 2>&1 | FileCheck %s %}

#include "gpusem.cuh"
#include "gpusem/tmem.cuh"

extern "C" __global__ void test(unsigned *out) {
  unsigned base = tmem_reserve(), middle = at_lane(own_quarter(base), 16), seen[8];
  tmem_write(own_quarter(base), pattern(own_lane(), 13));
  tmem_sync();
  if (WIDE)
    // CHECK: lanes-straddle-quarters.cu:[[@LINE+1]]: undefined
    TMEM_LOAD_8("32x32b.x8", seen, middle);
  else
    TMEM_LOAD_8("16x256b.x2", seen, middle);
  tmem_wait_load();
  tmem_release(base);
  if (lane_id() % 4 == 0)
    CHECK_EQ(seen[0], pattern(32 * warp_rank() + 16 + lane_id() / 4, 13));
}
