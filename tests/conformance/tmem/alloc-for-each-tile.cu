// A CTA may allocate all columns again and again, and blocks itself for ever if it keeps the last
// lot.
//
// RULE: tmem.alloc-blocks, tmem.dealloc-matches-alloc
// REQUIRES: tmem
// RUN: %launch %s --block 32 -D FREE=1
// RUN: %launch %s --block 32 -D FREE=0 --unbounded --expect deadlock 2>&1 | FileCheck %s

#include "gpusem.cuh"
#include "gpusem/tmem.cuh"

extern "C" __global__ void test(unsigned *out) {
  __shared__ unsigned slots[3];
  unsigned seen[3];
  for (unsigned tile = 0; tile < 3; tile++) {
    // CHECK: alloc-for-each-tile.cu:[[@LINE+1]]: deadlock
    tmem_alloc(&slots[tile], 512);
    tmem_sync();
    tmem_write(slots[tile] + 500, pattern(lane_id(), tile));
    seen[tile] = tmem_read(slots[tile] + 500);
    tmem_sync();
    if (FREE)
      tmem_dealloc(slots[tile], 512);
  }
  for (unsigned tile = 0; tile < 3; tile++)
    CHECK_EQ(seen[tile], pattern(lane_id(), tile));
}
