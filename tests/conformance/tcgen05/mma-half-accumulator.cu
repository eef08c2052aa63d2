// An f16 accumulator is not packed: each element has the low half of a cell of its own.
//
// RULE: tcgen05.mma-descriptors
// REQUIRES: tcgen05
// RUN: %launch %s --block 128

#include "gpusem.cuh"
#include "gpusem/tcgen05.cuh"

extern "C" __global__ void test(unsigned *out) {
  __shared__ small_mma<> mma;
  unsigned base = mma.prepare(), row[16];
  if (block_leader()) {
    unsigned instruction = instruction_descriptor(128, 16) & ~mma_f32;
    mma.issue(base, false, instruction);
    mma.issue(base, true, instruction);
    tcgen05_commit(&mma.done);
  }
  tcgen05_wait(&mma.done, 0);
  tmem_read(row, own_quarter(base));
  tmem_release(base);
  for (unsigned column = 0; column < 16; column++)
    CHECK_EQ(half_of(row[column], 0), 2 * mma.expected(column));
}
