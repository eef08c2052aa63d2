// A commit also tracks what an earlier commit already does, and nothing that is issued after it.
//
// RULE: tcgen05.commit-arrives-once
// REQUIRES: tcgen05
// RUN: %launch %s --block 128 -D AWAITED=1 -D READ=0
// RUN: %launch %s --block 128 -D AWAITED=0 -D READ=0
// RUN: %launch %s --block 128 -D AWAITED=0 -D READ=1 --expect race \
// RUN:   %if model %{ 2>&1 | FileCheck %s %}

#include "gpusem.cuh"
#include "gpusem/tcgen05.cuh"

extern "C" __global__ void test(unsigned *out) {
  __shared__ small_mma<> mma[2];
  __shared__ mbarrier done[2];
  if (thread_rank() < 2)
    mbarrier_init(&done[thread_rank()], 1);
  mma[1].fill(1);
  unsigned base = mma[0].prepare();
  if (block_leader())
    for (unsigned tile = 0; tile < 2; tile++) {
      mma[tile].issue(base + 16 * tile);
      tcgen05_commit(&done[tile]);
    }
  tcgen05_wait(&done[AWAITED], 0);
  // CHECK: commit-covers-all-earlier-work.cu:[[@LINE+1]]
  float seen = tmem_read_float(own_quarter(base) + 16 * READ + 4);
  tcgen05_wait(&done[1 - AWAITED], 0);
  tmem_release(base);
  CHECK_EQ(seen, mma[0].expected(4, READ));
}
