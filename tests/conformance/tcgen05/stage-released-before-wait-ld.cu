// The epilogue may hand an accumulator back only after wait::ld, or the next mma overtakes its
// load.
// This is the bug of flashinfer#5334.
//
// RULE: tmem.wait-ld, tcgen05.fence-pair-hands-over
// REQUIRES: tcgen05
// RUN: %launch %s --block 160 -D WAIT_FIRST=1
// RUN: %launch %s --block 160 -D WAIT_FIRST=0 --expect race %if model %{ 2>&1 | FileCheck %s %}

#include "gpusem.cuh"
#include "gpusem/tcgen05.cuh"

extern "C" __global__ void test(unsigned *out) {
  __shared__ small_mma<> mma[2];
  __shared__ mbarrier empty;
  if (thread_rank() == 0)
    mbarrier_init(&empty, 128);
  mma[1].fill(1);
  unsigned base = mma[0].prepare(), seen[2] = {};
  if (thread_rank() == 128) {
    for (unsigned tile = 0; tile < 2; tile++) {
      // CHECK: stage-released-before-wait-ld.cu:[[@LINE+1]]
      mma[tile].issue(base);
      tcgen05_commit(&mma[0].done);
      mbarrier_wait(&empty, tile);
      fence_after_thread_sync();
    }
  } else if (warp_rank() < 4) {
    for (unsigned tile = 0; tile < 2; tile++) {
      tcgen05_wait(&mma[0].done, tile);
      seen[tile] = tmem_load(own_quarter(base) + 7);
      if (WAIT_FIRST)
        tmem_wait_load();
      fence_before_thread_sync();
      mbarrier_arrive(&empty);
      tmem_wait_load();
    }
  }
  tmem_release(base);
  if (warp_rank() < 4)
    for (unsigned tile = 0; tile < 2; tile++)
      CHECK_EQ(__uint_as_float(seen[tile]), mma[0].expected(7, tile));
}
