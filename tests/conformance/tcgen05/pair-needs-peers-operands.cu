// A paired mma reads the odd CTA's shared memory too, so a barrier of the issuer's block is not
// enough.
//
// RULE: tcgen05.pair-single-issue
// REQUIRES: tcgen05
// RUN: %launch %s --cluster 2 --block 32 -D SYNCED_CTAS=2
// RUN: %launch %s --cluster 2 --block 32 -D SYNCED_CTAS=1 --expect race \
// RUN:   %if model %{ 2>&1 | FileCheck %s %}

#include "gpusem.cuh"
#include "gpusem/tcgen05.cuh"

extern "C" __global__ void test(unsigned *out) {
  __shared__ small_mma<2> mma;
  unsigned base = mma.prepare_unfilled();
  mma.fill();
  fence_proxy_async();
  tmem_sync<SYNCED_CTAS>();
  if (cluster_rank() == 0 && elect()) {
    // CHECK: pair-needs-peers-operands.cu:[[@LINE+1]]
    mma.issue(base);
    tcgen05_commit_multicast<2>(&mma.done, 0b11);
  }
  tcgen05_wait(&mma.done, 0);
  float seen = tmem_read_float(base + 31);
  tmem_release<2>(base);
  CHECK_EQ(seen, mma.expected(31));
}
