// Lanes with no output to write may not leave before their warp's dealloc.
//
// RULE: tmem.alloc-whole-warp
// REQUIRES: tmem
// RUN: %launch %s --block 32 -D ROWS=32
// RUN: %launch %s --block 32 -D ROWS=20 --unbounded --expect undefined:tmem.alloc-whole-warp \
// RUN:   %if model %{ 2>&1 | FileCheck %s %}

#include "gpusem.cuh"
#include "gpusem/tmem.cuh"

extern "C" __global__ void test(unsigned *out) {
  unsigned base = tmem_reserve();
  tmem_write(base, pattern(lane_id(), 4));
  unsigned seen = tmem_read(base);
  tmem_sync();
  if (lane_id() >= ROWS)
    return;
  out[lane_id()] = seen;
  // CHECK: dealloc-after-lane-exit.cu:[[@LINE+1]]: undefined
  tmem_dealloc(base, 32);
  CHECK_EQ(seen, pattern(lane_id(), 4));
}
