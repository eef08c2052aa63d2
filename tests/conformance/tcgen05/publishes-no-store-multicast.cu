// A multicast commit publishes none of the stores that its issuer made to the CTAs that it signals.
// Each of them needs a release of its own.
//
// RULE: tcgen05.commit-no-generic-release, tcgen05.commit-multicast
// REQUIRES: tcgen05
// RUN: %launch %s --cluster 4 --block 32 -D RELEASED=0b1111
// RUN: %launch %s --cluster 4 --block 32 -D RELEASED=0b0111 --expect race \
// RUN:   %if model %{ 2>&1 | FileCheck %s %}
// RUN: %launch %s --cluster 4 --block 32 -D RELEASED=0b0000 --expect race \
// RUN:   %if model %{ 2>&1 | FileCheck %s %}

#include "gpusem.cuh"
#include "gpusem/tcgen05.cuh"

extern "C" __global__ void test(unsigned *out) {
  __shared__ small_mma<> mma;
  __shared__ unsigned note;
  block_poison(&note, 1);
  unsigned base = mma.prepare(1 + (RELEASED >> cluster_rank() & 1));
  cluster_sync();
  if (cluster_rank() == 0 && thread_rank() == 0) {
    for (unsigned rank = 0; rank < 4; rank++)
      cluster_store(map_shared(&note, rank), pattern(rank));
    mma.issue(base);
    tcgen05_commit_multicast(&mma.done, 0b1111);
    for (unsigned rank = 0; rank < 4; rank++)
      if (RELEASED >> rank & 1)
        mbarrier_arrive(map_shared(&mma.done, rank));
  }
  tcgen05_wait(&mma.done, 0);
  // CHECK: publishes-no-store-multicast.cu:[[@LINE+1]]
  unsigned seen = note;
  tmem_sync<2>();
  tmem_release(base);
  CHECK_EQ(seen, pattern(cluster_rank()));
}
