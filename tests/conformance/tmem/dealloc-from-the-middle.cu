// The upper half of one allocation can't be freed by itself, though a second allocation can.
// In every build ptxas checks it with the guardrail col_being_dealloced_not_returned_by_alloc.
//
// RULE: tmem.dealloc-matches-alloc
// REQUIRES: tmem
// RUN: %launch %s --block 32 -D SEPARATE=1
// RUN: %launch %s --block 32 -D SEPARATE=0 --expect undefined:tmem.dealloc-matches-alloc \
// RUN:   %if model %{ 2>&1 | FileCheck %s %}

#include "gpusem.cuh"
#include "gpusem/tmem.cuh"

extern "C" __global__ void test(unsigned *out) {
  unsigned lower = tmem_reserve(SEPARATE ? 32 : 64);
  unsigned upper = SEPARATE ? tmem_reserve(32) : lower + 32;
  tmem_write(lower, pattern(lane_id(), 5));
  tmem_sync();
  // CHECK: dealloc-from-the-middle.cu:[[@LINE+1]]: undefined
  tmem_dealloc(upper, 32);
  unsigned kept = tmem_read(lower);
  tmem_release(lower);
  CHECK_EQ(kept, pattern(lane_id(), 5));
}
