// A commit's arrival publishes the operands that a third thread wrote for the mma, but not that
// thread's other stores.
//
// RULE: tcgen05.commit-covers-operands, tcgen05.commit-no-generic-release
// REQUIRES: tcgen05
// RUN: %launch %s --block 96 -D READ_NOTE=0 -D RELEASE=0
// RUN: %launch %s --block 96 -D READ_NOTE=1 -D RELEASE=0 --expect race \
// RUN:   %if model %{ 2>&1 | FileCheck %s %}
// RUN: %launch %s --block 96 -D READ_NOTE=1 -D RELEASE=1

#include "gpusem.cuh"
#include "gpusem/tcgen05.cuh"

extern "C" __global__ void test(unsigned *out) {
  __shared__ small_mma<> mma;
  __shared__ mbarrier filled;
  __shared__ unsigned note;
  block_poison(&note, 1);
  if (thread_rank() == 0)
    mbarrier_init(&filled, 32);
  unsigned base = mma.prepare_unfilled(1 + RELEASE), operand = 0, noted = 0;
  if (warp_rank() == 0) {
    if (lane_id() == 0)
      note = pattern(3);
    mma.fill(0, lane_id(), 32);
    fence_proxy_async();
    mbarrier_arrive(&filled);
  } else if (thread_rank() == 32) {
    mbarrier_wait(&filled, 0);
    mma.issue(base);
    tcgen05_commit(&mma.done);
    if (RELEASE)
      mbarrier_arrive(&mma.done);
  } else if (warp_rank() == 2) {
    tcgen05_wait(&mma.done, 0);
    operand = operand_word(mma.left, 4 * lane_id(), 5);
    if (READ_NOTE)
      // CHECK: publishes-operands-local.cu:[[@LINE+1]]
      noted = note;
  }
  tmem_release(base);
  if (warp_rank() == 2) {
    CHECK_EQ(operand, mma.a().packed(4 * lane_id(), 5));
    CHECK_EQ(noted, READ_NOTE ? pattern(3) : 0);
  }
}
