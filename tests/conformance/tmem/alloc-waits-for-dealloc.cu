// An alloc that does not fit returns only when another warp has freed enough, so that warp must not
// wait for it.
//
// RULE: tmem.alloc-blocks
// REQUIRES: tmem
// RUN: %launch %s --block 64 --unbounded -D FREE_FIRST=1
// RUN: %launch %s --block 64 --unbounded -D FREE_FIRST=0 --expect deadlock 2>&1 | FileCheck %s

#include "gpusem.cuh"
#include "gpusem/tmem.cuh"

extern "C" __global__ void test(unsigned *out) {
  __shared__ unsigned slot;
  unsigned base = tmem_reserve(512), freeing = 0;
  if (warp_rank() == 1) {
    // CHECK: alloc-waits-for-dealloc.cu:[[@LINE+1]]: deadlock
    tmem_alloc(&slot, 512);
    // Only the order of execution is promised, so the flag is read with an atomic.
    freeing = fetch_add<scope::cta>(out, 0);
  } else if (FREE_FIRST) {
    fetch_add<scope::cta>(out, 1);
    fence<scope::cta, order::sc>();
    __syncwarp();
    tmem_dealloc(base, 512);
  }
  tmem_sync();
  if (warp_rank() == 1) {
    tmem_dealloc(slot, 512);
    CHECK_EQ(freeing, 32);
  }
}
