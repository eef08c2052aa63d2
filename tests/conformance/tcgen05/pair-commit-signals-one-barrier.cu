// A paired commit with no multicast signals only the barrier that it names, though both CTAs have a
// result.
//
// RULE: tcgen05.commit-arrives-once, tcgen05.commit-multicast
// REQUIRES: tcgen05
// RUN: %launch %s --cluster 2 --block 32 -D MULTICAST=1
// RUN: %launch %s --cluster 2 --block 32 -D MULTICAST=0 --expect deadlock 2>&1 | FileCheck %s

#include "gpusem.cuh"
#include "gpusem/tcgen05.cuh"

extern "C" __global__ void test(unsigned *out) {
  __shared__ small_mma<2> mma;
  unsigned base = mma.prepare();
  if (cluster_rank() == 0 && elect()) {
    mma.issue(base);
    if (MULTICAST)
      tcgen05_commit_multicast<2>(&mma.done, 0b11);
    else
      tcgen05_commit<2>(&mma.done);
  }
  // The odd CTA learns of the result by the cluster barrier, so its columns are freed either way.
  if (cluster_rank() == 0)
    tcgen05_wait(&mma.done, 0);
  tmem_sync<2>();
  float seen = tmem_read_float(base + 17);
  tmem_release<2>(base);
  CHECK_EQ(seen, mma.expected(17));
  if (thread_rank() == 0)
    // CHECK: pair-commit-signals-one-barrier.cu:[[@LINE+1]]: deadlock: CTA (1,0,0) thread (0,0,0)
    mbarrier_wait_cluster(&mma.done, 0);
}
