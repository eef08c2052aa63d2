// The assembler refuses a bad column count that it can see.
//
// RULE: tmem.alloc-size
// REQUIRES: tmem
// RUN: %launch %s --block 32 -D COLUMNS=128
// RUN: %launch %s --block 32 -D COLUMNS=16 --expect rejected \
// RUN:   2>&1 | FileCheck %s --check-prefix=RANGE
// RUN: %launch %s --block 32 -D COLUMNS=96 --expect rejected \
// RUN:   2>&1 | FileCheck %s --check-prefix=POWER
// RANGE: expected to be in range [32..512]
// POWER: must be power of 2

#include "gpusem.cuh"
#include "gpusem/tmem.cuh"

extern "C" __global__ void test(unsigned *out) {
  __shared__ unsigned slot;
  asm volatile("tcgen05.alloc.cta_group::1.sync.aligned.shared::cta.b32 [%0], %1;"
               :
               : "r"(shared_address(&slot)), "n"(COLUMNS)
               : "memory");
  tmem_sync();
  tmem_write(slot + COLUMNS - 1, pattern(lane_id(), 1));
  unsigned last = tmem_read(slot + COLUMNS - 1);
  tmem_release(slot, 128);
  CHECK_EQ(last, pattern(lane_id(), 1));
}
