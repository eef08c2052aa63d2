// A commit is one arrival, however many operations it tracks.
//
// RULE: tcgen05.commit-arrives-once
// REQUIRES: tcgen05
// RUN: %launch %s --block 128 -D EXPECTED=1
// RUN: %launch %s --block 128 -D EXPECTED=2 --expect deadlock 2>&1 | FileCheck %s

#include "gpusem.cuh"
#include "gpusem/tcgen05.cuh"

extern "C" __global__ void test(unsigned *out) {
  __shared__ small_mma<> mma;
  __shared__ mbarrier counted;
  if (thread_rank() == 0)
    mbarrier_init(&counted, EXPECTED);
  unsigned base = mma.prepare();
  if (block_leader()) {
    mma.issue(base);
    mma.issue(base, true);
    tcgen05_commit(&counted);
    tcgen05_commit(&mma.done);
  }
  tcgen05_wait(&mma.done, 0);
  float seen = tmem_read_float(own_quarter(base) + 3);
  tmem_release(base);
  CHECK_EQ(seen, 2 * mma.expected(3));
  if (thread_rank() == 0)
    // CHECK: commit-arrives-once.cu:[[@LINE+1]]: deadlock: CTA (0,0,0) thread (0,0,0)
    mbarrier_wait(&counted, 0);
}
