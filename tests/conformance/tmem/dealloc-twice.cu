// Columns are freed once, not once by each warp that used them.
// In every build ptxas checks it with the guardrail unallocated_columns_being_dealloced.
//
// RULE: tmem.dealloc-matches-alloc
// REQUIRES: tmem
// RUN: %launch %s --block 64 -D FREEING_WARPS=1
// RUN: %launch %s --block 64 -D FREEING_WARPS=2 --expect undefined:tmem.dealloc-matches-alloc \
// RUN:   %if model %{ 2>&1 | FileCheck %s %}

#include "gpusem.cuh"
#include "gpusem/tmem.cuh"

extern "C" __global__ void test(unsigned *out) {
  unsigned base = tmem_reserve();
  tmem_write(own_quarter(base), pattern(own_lane()));
  unsigned seen = tmem_read(own_quarter(base));
  for (unsigned warp = 0; warp < FREEING_WARPS; warp++) {
    tmem_sync();
    if (warp_rank() == warp)
      // CHECK: dealloc-twice.cu:[[@LINE+1]]: undefined
      tmem_dealloc(base, 32);
  }
  CHECK_EQ(seen, pattern(own_lane()));
}
