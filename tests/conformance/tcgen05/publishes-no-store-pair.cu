// The commit of a paired mma gives the odd CTA its product, but not a scale that the issuer stored
// there.
//
// RULE: tcgen05.commit-no-generic-release, tcgen05.pair-single-issue
// REQUIRES: tcgen05
// RUN: %launch %s --cluster 2 --block 32 -D RELEASE=1
// RUN: %launch %s --cluster 2 --block 32 -D RELEASE=0 --expect race \
// RUN:   %if model %{ 2>&1 | FileCheck %s %}

#include "gpusem.cuh"
#include "gpusem/tcgen05.cuh"

extern "C" __global__ void test(unsigned *out) {
  __shared__ small_mma<2> mma;
  __shared__ unsigned scale;
  block_poison(&scale, 1);
  unsigned base = mma.prepare(1 + RELEASE);
  if (cluster_rank() == 0 && thread_rank() == 0) {
    scale = 3;
    cluster_store(map_shared(&scale, 1), 5);
    mma.issue(base);
    tcgen05_commit_multicast<2>(&mma.done, 0b11);
    for (unsigned rank = 0; RELEASE && rank < 2; rank++)
      mbarrier_arrive(map_shared(&mma.done, rank));
  }
  tcgen05_wait(&mma.done, 0);
  // CHECK: publishes-no-store-pair.cu:[[@LINE+1]]
  float seen = scale * tmem_read_float(base + 20);
  tmem_release<2>(base);
  CHECK_EQ(seen, (cluster_rank() == 0 ? 3 : 5) * mma.expected(20));
}
