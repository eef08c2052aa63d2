// A commit does not track its thread's tcgen05.st, which needs a wait of its own first.
//
// RULE: tcgen05.commit-own-work-only, tmem.wait-st
// REQUIRES: tcgen05
// RUN: %launch %s --block 160 -D WAIT=1
// RUN: %launch %s --block 160 -D WAIT=0 --expect race %if model %{ 2>&1 | FileCheck %s %}

#include "gpusem.cuh"
#include "gpusem/tcgen05.cuh"

extern "C" __global__ void test(unsigned *out) {
  __shared__ small_mma<> mma;
  unsigned base = mma.prepare(), stored = 0, product = 0;
  if (warp_rank() == 4) {
    tmem_store(base + 16, pattern(lane_id()));
    if (WAIT)
      tmem_wait_store();
    fence_before_thread_sync();
    __syncwarp();
    if (elect()) {
      fence_after_thread_sync();
      mma.issue(base);
      tcgen05_commit(&mma.done);
    }
    __syncwarp();
    tmem_wait_store();
  } else if (warp_rank() == 0) {
    tcgen05_wait(&mma.done, 0);
    // CHECK: commit-ignores-tmem-stores.cu:[[@LINE+1]]
    stored = tmem_read(base + 16);
    product = tmem_read(base);
  }
  tmem_release(base);
  if (warp_rank() == 0) {
    CHECK_EQ(stored, pattern(lane_id()));
    CHECK_EQ(__uint_as_float(product), mma.expected(0));
  }
}
