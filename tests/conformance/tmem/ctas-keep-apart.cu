// No CTA sees another's columns, in a grid with more CTAs than a GPU has multiprocessors.
//
// RULE: tmem.alloc-result
// REQUIRES: tmem
// RUN: %launch %s --grid 192 --block 32

#include "gpusem.cuh"
#include "gpusem/tmem.cuh"

extern "C" __global__ void test(unsigned *out) {
  __shared__ unsigned slot;
  tmem_alloc(&slot, 32);
  tmem_relinquish();
  tmem_sync();
  tmem_write(slot + 7, pattern(lane_id(), blockIdx.x));
  // This gives the other CTAs of the multiprocessor time to write theirs.
  __nanosleep(20000);
  __syncwarp();
  unsigned seen = tmem_read(slot + 7);
  tmem_sync();
  tmem_dealloc(slot, 32);
  CHECK_EQ(seen, pattern(lane_id(), blockIdx.x));
}
