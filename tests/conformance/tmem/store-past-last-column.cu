// Columns end at 511 and do not wrap, even for a CTA that holds them all.
// Under -G, ptxas checks it with the guardrail access_out_of_physical_bounds.
//
// RULE: tmem.access-allocated, tmem.geometry
// REQUIRES: tmem
// RUN: %launch %s --block 32 --arg u32:511
// RUN: %launch %s --block 32 --arg u32:512 --unbounded --expect undefined:tmem.access-allocated \
// RUN:   %if model %{ 2>&1 | FileCheck %s %}

#include "gpusem.cuh"
#include "gpusem/tmem.cuh"

extern "C" __global__ void test(unsigned column) {
  unsigned base = tmem_reserve(512);
  // CHECK: store-past-last-column.cu:[[@LINE+1]]: undefined
  tmem_write(base + column, pattern(lane_id(), 24));
  unsigned first = tmem_read(base), last = tmem_read(base + 511);
  tmem_release(base, 512);
  CHECK_EQ(first, poison_word);
  CHECK_EQ(last, pattern(lane_id(), 24));
}
