// A test for rows past the edge of the matrix belongs after the load, which needs every lane.
//
// RULE: tmem.ld-st-whole-warp
// REQUIRES: tmem
// RUN: %launch %s --block 32 -D GUARD_LOAD=0
// RUN: %launch %s --block 32 -D GUARD_LOAD=1 --unbounded --expect undefined:tmem.ld-st-whole-warp \
// RUN:   %if model %{ 2>&1 | FileCheck %s %}

#include "gpusem.cuh"
#include "gpusem/tmem.cuh"

extern "C" __global__ void test(unsigned *out) {
  unsigned base = tmem_reserve(), seen = 0;
  bool inside = lane_id() < 20;
  tmem_write(base, pattern(lane_id(), 16));
  if (!GUARD_LOAD || inside)
    // CHECK: load-under-row-guard.cu:[[@LINE+1]]
    seen = tmem_read(base);
  tmem_release(base);
  if (inside)
    CHECK_EQ(seen, pattern(lane_id(), 16));
}
