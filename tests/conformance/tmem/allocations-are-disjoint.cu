// Allocations that are held together share no column, and freeing one leaves the others as they
// were.
//
// RULE: tmem.alloc-result, tmem.dealloc-matches-alloc
// REQUIRES: tmem
// RUN: %launch %s --block 32

#include "gpusem.cuh"
#include "gpusem/tmem.cuh"

extern "C" __global__ void test(unsigned *out) {
  __shared__ unsigned slots[4];
  for (unsigned i = 0; i < 4; i++)
    tmem_alloc(&slots[i], 256 >> i);
  tmem_relinquish();
  tmem_sync();
  for (unsigned i = 0; i < 4; i++)
    for (unsigned column = 0; column < 256 >> i; column++)
      tmem_write(slots[i] + column, pattern(32 * column + lane_id(), i));

  unsigned wrong = 0;
  for (unsigned i = 0; i < 4; i++) {
    for (unsigned column = 0; column < 256 >> i; column++)
      wrong += tmem_read(slots[i] + column) != pattern(32 * column + lane_id(), i);
    tmem_sync();
    tmem_dealloc(slots[i], 256 >> i);
  }
  CHECK_EQ(wrong, 0);
}
