// A relaxed wait for a commit orders tcgen05 work alone, so an ordinary load of an operand needs an
// acquire.
//
// RULE: tcgen05.commit-covers-operands, tcgen05.commit-then-read
// REQUIRES: tcgen05
// RUN: %launch %s --block 64 -D ORDER=acquire
// RUN: %launch %s --block 64 -D ORDER=relaxed --expect race %if model %{ 2>&1 | FileCheck %s %}

#include "gpusem.cuh"
#include "gpusem/tcgen05.cuh"

extern "C" __global__ void test(unsigned *out) {
  __shared__ small_mma<> mma;
  unsigned base = mma.prepare(), operand = 0, copied = 0;
  if (thread_rank() == 0) {
    operand_word(mma.left, 32, 0) = pattern(4);
    fence_proxy_async();
    TCGEN05_CP("1.128x256b", base, tcgen05_descriptor(mma.left));
    tcgen05_commit(&mma.done);
  } else if (warp_rank() == 1) {
    WAIT_UNTIL(mbarrier_test_wait<scope::cluster, order::ORDER>(&mma.done, 0));
    __syncwarp();
    fence_after_thread_sync();
    copied = tmem_read(own_quarter(base));
    // CHECK: publishes-operands-only-to-acquirers.cu:[[@LINE+1]]
    operand = operand_word(mma.left, 32, 0);
  }
  tmem_release(base);
  if (thread_rank() == 32) {
    CHECK_EQ(copied, pattern(4));
    CHECK_EQ(operand, pattern(4));
  }
}
