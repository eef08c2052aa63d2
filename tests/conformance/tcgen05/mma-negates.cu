// The instruction descriptor can negate A, B or both, which leaves the sign of the old D alone.
//
// RULE: tcgen05.mma-descriptors
// REQUIRES: tcgen05
// RUN: %launch %s --block 128 -D FLAGS=mma_negate_a -D SIGN=-1
// RUN: %launch %s --block 128 -D FLAGS=mma_negate_b -D SIGN=-1
// RUN: %launch %s --block 128 -D FLAGS=mma_negate_a+mma_negate_b -D SIGN=1

#include "gpusem.cuh"
#include "gpusem/tcgen05.cuh"

extern "C" __global__ void test(unsigned *out) {
  __shared__ small_mma<> mma;
  unsigned base = mma.prepare();
  tmem_write(own_quarter(base) + 5, __float_as_uint(300));
  tmem_sync();
  if (block_leader()) {
    mma.issue(base, true, instruction_descriptor(128, 16) | (FLAGS));
    tcgen05_commit(&mma.done);
  }
  tcgen05_wait(&mma.done, 0);
  float seen = tmem_read_float(own_quarter(base) + 5);
  tmem_release(base);
  CHECK_EQ(seen, 300 + SIGN * mma.expected(5));
}
