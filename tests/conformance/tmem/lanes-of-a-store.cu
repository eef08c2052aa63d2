// A store must name the warp's own quarter too, neither lane 0 nor a neighbour's.
// The ptxv probes report that a release build takes the lane modulo 32, and so passes the check.
//
// RULE: tmem.lane-quarter
// REQUIRES: tmem
// RUN: %launch %s --block 128 -D QUARTER=warp
// RUN: %launch %s --block 128 -D QUARTER=0 --expect undefined:tmem.lane-quarter \
// RUN:   %if model %{ 2>&1 | FileCheck %s %}
// RUN: %launch %s --block 128 -D QUARTER=3-warp --expect undefined:tmem.lane-quarter \
// RUN:   %if model %{ 2>&1 | FileCheck %s %}

#include "gpusem.cuh"
#include "gpusem/tmem.cuh"

extern "C" __global__ void test(unsigned *out) {
  unsigned base = tmem_reserve(), warp = warp_rank();
  // Each warp has a column of its own, so that no two stores could meet.
  // CHECK: lanes-of-a-store.cu:[[@LINE+1]]: undefined
  tmem_write(at_lane(base, 32 * (QUARTER)) + warp, pattern(own_lane(), 9));
  tmem_sync();
  unsigned seen = tmem_read(own_quarter(base) + warp);
  tmem_release(base);
  CHECK_EQ(seen, pattern(own_lane(), 9));
}
