// One warp's relinquish ends allocation for the whole CTA, which keeps the columns that it has.
// In every build ptxas checks it with the guardrail phase_invalid_during_alloc.
//
// RULE: tmem.no-alloc-after-relinquish
// REQUIRES: tmem
// RUN: %launch %s --block 64 -D EARLY=0
// RUN: %launch %s --block 64 -D EARLY=1 --expect undefined:tmem.no-alloc-after-relinquish \
// RUN:   %if model %{ 2>&1 | FileCheck %s %}

#include "gpusem.cuh"
#include "gpusem/tmem.cuh"

extern "C" __global__ void test(unsigned *out) {
  if (EARLY && warp_rank() == 1)
    tmem_relinquish();
  // CHECK: alloc-after-relinquish.cu:[[@LINE+1]]: undefined
  unsigned base = tmem_reserve();
  if (!EARLY && warp_rank() == 1)
    tmem_relinquish();
  tmem_write(own_quarter(base), pattern(own_lane(), 7));
  unsigned seen = tmem_read(own_quarter(base));
  tmem_sync();
  if (warp_rank() == 0)
    tmem_dealloc(base, 32);
  CHECK_EQ(seen, pattern(own_lane(), 7));
}
