// An mma follows the cp that writes its A with no wait, but a cp that refills A may overtake the
// mma.
//
// RULE: tcgen05.pipelined-pairs, tcgen05.async-unordered
// REQUIRES: tcgen05
// RUN: %launch %s --block 128 -D WAIT_TO_REFILL=1
// RUN: %launch %s --block 128 -D WAIT_TO_REFILL=0 --expect race %if model %{ 2>&1 | FileCheck %s %}

#include "gpusem.cuh"
#include "gpusem/tcgen05.cuh"

extern "C" __global__ void test(unsigned *out) {
  __shared__ small_mma<> mma;
  __shared__ plain_operand<128> next;
  __shared__ mbarrier a_free;
  next.fill(mma.a(1));
  if (thread_rank() == 0)
    mbarrier_init(&a_free, 1);
  unsigned base = mma.prepare(), a = base + 16, instruction = instruction_descriptor(128, 16);
  if (block_leader()) {
    TCGEN05_CP("1.128x256b", a, tcgen05_descriptor(mma.left));
    tcgen05_mma_from_tmem(base, a, tcgen05_descriptor(mma.right), instruction);
    if (WAIT_TO_REFILL) {
      tcgen05_commit(&a_free);
      mbarrier_wait(&a_free, 0);
      fence_after_thread_sync();
    }
    // CHECK: cp-then-mma.cu:[[@LINE+1]]
    TCGEN05_CP("1.128x256b", a, tcgen05_descriptor(next));
    tcgen05_mma_from_tmem(base, a, tcgen05_descriptor(mma.right), instruction, true);
    tcgen05_commit(&mma.done);
  }
  tcgen05_wait(&mma.done, 0);
  float seen = tmem_read_float(own_quarter(base) + 13);
  tmem_release(base);
  CHECK_EQ(seen, mma.expected(13) + reference_element(mma.a(1), mma.b(), own_lane(), 13, 16));
}
