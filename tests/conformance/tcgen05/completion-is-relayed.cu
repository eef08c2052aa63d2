// One thread may wait for the commit and pass it on, so that the readers never see that barrier.
//
// RULE: tcgen05.fence-pair-hands-over, tcgen05.commit-then-read
// REQUIRES: tcgen05
// RUN: %launch %s --block 160 -D WAIT_FIRST=1
// RUN: %launch %s --block 160 -D WAIT_FIRST=0 --expect race %if model %{ 2>&1 | FileCheck %s %}

#include "gpusem.cuh"
#include "gpusem/tcgen05.cuh"

extern "C" __global__ void test(unsigned *out) {
  __shared__ small_mma<> mma;
  __shared__ mbarrier relayed;
  if (thread_rank() == 0)
    mbarrier_init(&relayed, 1);
  unsigned base = mma.prepare();
  float seen = 0;
  if (thread_rank() == 128) {
    mma.issue(base);
    tcgen05_commit(&mma.done);
    if (WAIT_FIRST)
      mbarrier_wait(&mma.done, 0);
    fence_after_thread_sync();
    fence_before_thread_sync();
    mbarrier_arrive<scope::cluster, order::relaxed>(&relayed);
    mbarrier_wait(&mma.done, 0);
    fence_after_thread_sync();
  } else if (warp_rank() < 4) {
    tcgen05_wait(&relayed, 0);
    // CHECK: completion-is-relayed.cu:[[@LINE+1]]
    seen = tmem_read_float(own_quarter(base) + 2);
  }
  tmem_release(base);
  if (warp_rank() < 4)
    CHECK_EQ(seen, mma.expected(2));
}
