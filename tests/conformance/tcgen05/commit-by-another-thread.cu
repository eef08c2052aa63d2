// A commit tracks its own thread's work, so it may not be left to another lane of the warp.
//
// RULE: tcgen05.commit-own-work-only
// REQUIRES: tcgen05
// RUN: %launch %s --block 128 -D COMMITTER=0
// RUN: %launch %s --block 128 -D COMMITTER=1 --expect race %if model %{ 2>&1 | FileCheck %s %}

#include "gpusem.cuh"
#include "gpusem/tcgen05.cuh"

extern "C" __global__ void test(unsigned *out) {
  __shared__ small_mma<> mma;
  __shared__ mbarrier announced;
  if (thread_rank() == 0)
    mbarrier_init(&announced, 1);
  unsigned base = mma.prepare();
  if (thread_rank() == 0) {
    mma.issue(base);
    tcgen05_commit(&mma.done);
  }
  if (thread_rank() == COMMITTER)
    tcgen05_commit(&announced);
  tcgen05_wait(&announced, 0);
  // CHECK: commit-by-another-thread.cu:[[@LINE+1]]
  float seen = tmem_read_float(own_quarter(base) + 5);
  tcgen05_wait(&mma.done, 0);
  tmem_release(base);
  CHECK_EQ(seen, mma.expected(5));
}
