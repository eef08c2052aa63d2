// A wide load may end at the last allocated column, and not one further.
// Under -G, ptxas checks it with the guardrail unallocated_columns_access.
//
// RULE: tmem.access-allocated
// REQUIRES: tmem
// RUN: %launch %s --block 32 -D FIRST=24
// RUN: %launch %s --block 32 -D FIRST=25 --expect undefined:tmem.access-allocated \
// RUN:   %if model %{ 2>&1 | FileCheck %s %}

#include "gpusem.cuh"
#include "gpusem/tmem.cuh"

extern "C" __global__ void test(unsigned *out) {
  unsigned base = tmem_reserve(), seen[8];
  tmem_write(base + 31, pattern(lane_id(), 23));
  // CHECK: load-past-allocation.cu:[[@LINE+1]]: undefined
  TMEM_LOAD_8("32x32b.x8", seen, base + FIRST);
  tmem_wait_load();
  tmem_release(base);
  CHECK_EQ(seen[31 - FIRST], pattern(lane_id(), 23));
}
