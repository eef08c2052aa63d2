// One thread's cp and another's mma form a pipeline through the two fences and a relaxed flag, with
// no wait for the copy.
//
// RULE: tcgen05.fence-pair-hands-over, tcgen05.pipelined-pairs
// REQUIRES: tcgen05
// RUN: %launch %s --block 128 -D FENCE=1
// RUN: %launch %s --block 128 -D FENCE=0 --expect race %if model %{ 2>&1 | FileCheck %s %}

#include "gpusem.cuh"
#include "gpusem/tcgen05.cuh"

extern "C" __global__ void test(unsigned *out) {
  __shared__ small_mma<> mma;
  unsigned base = mma.prepare(2);
  if (thread_rank() == 0) {
    TCGEN05_CP("1.128x256b", base + 16, tcgen05_descriptor(mma.left));
    if (FENCE)
      fence_before_thread_sync();
    store<scope::cta, order::relaxed>(out, 1);
    tcgen05_commit(&mma.done);
  } else if (thread_rank() == 32) {
    WAIT_UNTIL(load<scope::cta, order::relaxed>(out) == 1);
    fence_after_thread_sync();
    // CHECK: pipeline-across-threads.cu:[[@LINE+1]]
    tcgen05_mma_from_tmem(base, base + 16, tcgen05_descriptor(mma.right),
                          instruction_descriptor(128, 16));
    tcgen05_commit(&mma.done);
  }
  tcgen05_wait(&mma.done, 0);
  float seen = tmem_read_float(own_quarter(base) + 14);
  tmem_release(base);
  CHECK_EQ(seen, mma.expected(14));
}
