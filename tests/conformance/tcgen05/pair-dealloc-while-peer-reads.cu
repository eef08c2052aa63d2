// Neither CTA of a pair may free the columns until it knows that the other has finished loading.
//
// RULE: tcgen05.pair-dealloc-needs-sync
// REQUIRES: tcgen05
// RUN: %launch %s --cluster 2 --block 64 -D SYNCED_CTAS=2
// RUN: %launch %s --cluster 2 --block 64 -D SYNCED_CTAS=1 --unbounded \
// RUN:   --expect undefined:tcgen05.pair-dealloc-needs-sync %if model %{ 2>&1 | FileCheck %s %}

#include "gpusem.cuh"
#include "gpusem/tcgen05.cuh"

extern "C" __global__ void test(unsigned *out) {
  __shared__ small_mma<2> mma;
  unsigned base = mma.prepare();
  if (cluster_rank() == 0 && block_leader()) {
    mma.issue(base);
    tcgen05_commit_multicast<2>(&mma.done, 0b11);
  }
  tcgen05_wait(&mma.done, 0);
  float seen = tmem_read_float(own_quarter(base) + 18);
  tmem_sync<SYNCED_CTAS>();
  if (warp_rank() == 0)
    // CHECK: pair-dealloc-while-peer-reads.cu:[[@LINE+1]]: undefined
    tmem_dealloc<2>(base, 32);
  CHECK_EQ(seen, mma.expected(18));
}
