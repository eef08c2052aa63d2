// Every lane must ask for the same number of columns.
//
// RULE: tmem.alloc-whole-warp
// REQUIRES: tmem
// RUN: %launch %s --block 32 --arg u32:64
// RUN: %launch %s --block 32 --arg u32:32 --unbounded --expect undefined:tmem.alloc-whole-warp \
// RUN:   %if model %{ 2>&1 | FileCheck %s %}

#include "gpusem.cuh"
#include "gpusem/tmem.cuh"

extern "C" __global__ void test(unsigned in_last_lane) {
  __shared__ unsigned slot;
  // CHECK: alloc-counts-disagree.cu:[[@LINE+1]]: undefined
  tmem_alloc(&slot, lane_id() == 31 ? in_last_lane : 64);
  tmem_sync();
  tmem_write(slot + 63, pattern(lane_id(), 3));
  unsigned seen = tmem_read(slot + 63);
  tmem_release(slot, 64);
  CHECK_EQ(seen, pattern(lane_id(), 3));
}
