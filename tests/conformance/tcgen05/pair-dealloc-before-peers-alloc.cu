// A pair with no work to do still needs a cluster barrier between its alloc and its dealloc.
// This is the bug of cutlass#3435, which reports an unspecified launch failure.
//
// RULE: tcgen05.pair-dealloc-needs-sync
// REQUIRES: tcgen05
// RUN: %launch %s --cluster 2 --block 32 -D SYNCED_CTAS=2
// RUN: %launch %s --cluster 2 --block 32 -D SYNCED_CTAS=1 --unbounded \
// RUN:   --expect undefined:tcgen05.pair-dealloc-needs-sync %if model %{ 2>&1 | FileCheck %s %}

#include "gpusem.cuh"
#include "gpusem/tcgen05.cuh"

extern "C" __global__ void test(unsigned *out) {
  __shared__ unsigned slot;
  block_poison(&slot, 1);
  cluster_sync();
  tmem_alloc<2>(&slot, 512);
  tmem_sync<SYNCED_CTAS>();
  // CHECK: pair-dealloc-before-peers-alloc.cu:[[@LINE+1]]: undefined
  tmem_dealloc<2>(slot, 512);
  CHECK_EQ(slot, 0);
}
