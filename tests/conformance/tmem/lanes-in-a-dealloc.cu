// Any warp may free columns, but with the address that alloc gave and not with its own lane bits.
//
// RULE: tmem.dealloc-matches-alloc
// REQUIRES: tmem
// RUN: %launch %s --block 64 -D ADDRESS=base
// RUN: %launch %s --block 64 -D ADDRESS=mine --unbounded \
// RUN:   --expect undefined:tmem.dealloc-matches-alloc %if model %{ 2>&1 | FileCheck %s %}

#include "gpusem.cuh"
#include "gpusem/tmem.cuh"

extern "C" __global__ void test(unsigned *out) {
  unsigned base = tmem_reserve(), mine = own_quarter(base);
  tmem_write(mine, pattern(own_lane(), 14));
  unsigned seen = tmem_read(mine);
  tmem_sync();
  if (warp_rank() == 1)
    // CHECK: lanes-in-a-dealloc.cu:[[@LINE+1]]: undefined
    tmem_dealloc(ADDRESS, 32);
  CHECK_EQ(seen, pattern(own_lane(), 14));
}
