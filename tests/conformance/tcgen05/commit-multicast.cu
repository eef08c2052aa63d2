// A multicast commit arrives once in each CTA of its mask, which need not include the issuer's.
//
// RULE: tcgen05.commit-multicast
// REQUIRES: tcgen05
// RUN: %launch %s --cluster 4 --block 32 -D WAITING=0b0110
// RUN: %launch %s --cluster 4 --block 32 -D WAITING=0b0111 --expect deadlock 2>&1 | FileCheck %s

#include "gpusem.cuh"
#include "gpusem/tcgen05.cuh"

extern "C" __global__ void test(unsigned *out) {
  __shared__ small_mma<> mma;
  __shared__ mbarrier told;
  if (thread_rank() == 0)
    mbarrier_init(&told, 1);
  unsigned base = mma.prepare(), rank = cluster_rank();
  cluster_sync();
  if (elect()) {
    mma.issue(base);
    if (rank == 0)
      tcgen05_commit_multicast(&told, 0b0110);
    tcgen05_commit(&mma.done);
  }
  tcgen05_wait(&mma.done, 0);
  float seen = tmem_read_float(base + 6);
  tmem_release(base);
  if (0b0110 >> rank & 1)
    mbarrier_wait_cluster(&told, 0);
  cluster_sync();

  CHECK_EQ(seen, mma.expected(6));
  if (thread_rank() == 0 && WAITING >> rank & 1)
    // CHECK: commit-multicast.cu:[[@LINE+1]]: deadlock: CTA (0,0,0) thread (0,0,0)
    mbarrier_wait_cluster(&told, 0);
  else if (rank == 3)
    CHECK_TRUE(!mbarrier_test_wait(&told, 0));
}
