// Columns may not be freed while another warp has yet to load from them.
// The ptxv probes report right results after an early dealloc.
//
// RULE: tmem.access-allocated
// REQUIRES: tmem
// RUN: %launch %s --block 64 -D EARLY=0
// RUN: %launch %s --block 64 -D EARLY=1 --expect undefined:tmem.access-allocated \
// RUN:   %if model %{ 2>&1 | FileCheck %s %}

#include "gpusem.cuh"
#include "gpusem/tmem.cuh"

extern "C" __global__ void test(unsigned *out) {
  unsigned base = tmem_reserve(), seen = 0;
  tmem_write(own_quarter(base), pattern(own_lane(), 25));
  if (warp_rank() == 0)
    seen = tmem_read(base);
  tmem_sync();
  if (EARLY && warp_rank() == 0)
    tmem_dealloc(base, 32);
  tmem_sync();
  if (warp_rank() == 1)
    // CHECK: dealloc-before-last-load.cu:[[@LINE+1]]: undefined
    seen = tmem_read(own_quarter(base));
  if (!EARLY)
    tmem_release(base);
  CHECK_EQ(seen, pattern(own_lane(), 25));
}
