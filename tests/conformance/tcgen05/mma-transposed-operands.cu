// Each operand can run along M or N instead of K, by a bit of its own in the instruction
// descriptor.
//
// RULE: tcgen05.mma-descriptors
// REQUIRES: tcgen05
// RUN: %launch %s --block 128 -D FLAGS=mma_transpose_a
// RUN: %launch %s --block 128 -D FLAGS=mma_transpose_b

#include "gpusem.cuh"
#include "gpusem/tcgen05.cuh"

// The 8 by 8 blocks stay where they were, and each is transposed.
template <unsigned Lines>
__device__ void fill_transposed(plain_operand<Lines> &tile, reference_matrix matrix) {
  for (unsigned i = thread_rank(); i < Lines * 8; i += block_threads()) {
    unsigned line = i / 16 * 2, k = i % 16;
    tile.words[line / 8][k / 8][k % 8][line % 8 / 2] =
        matrix.bits(line, k) | matrix.bits(line + 1, k) << 16;
  }
}

extern "C" __global__ void test(unsigned *out) {
  __shared__ small_mma<> mma;
  unsigned base = mma.prepare(), column = thread_rank() % 16, row[16];
  if (FLAGS == mma_transpose_a)
    fill_transposed(mma.left, mma.a());
  else
    fill_transposed(mma.right, mma.b());
  publish_operands();
  if (block_leader()) {
    mma.issue(base, false, instruction_descriptor(128, 16) | FLAGS);
    tcgen05_commit(&mma.done);
  }
  tcgen05_wait(&mma.done, 0);
  tmem_read(row, own_quarter(base));
  tmem_release(base);
  CHECK_EQ(__uint_as_float(row[column]), mma.expected(column));
}
