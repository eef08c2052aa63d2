// In a swizzled K-major tile, moving the descriptor's start by 32 bytes selects the next 16 of K.
// If the pattern does not begin on its own boundary, the base offset says where it does.
//
// RULE: wgmma.result, wgmma.same-shape-chain
// REQUIRES: wgmma
// RUN: %launch %s --block 128 -D WIDTH=32 -D FIRST_LINE=0
// RUN: %launch %s --block 128 -D WIDTH=64 -D FIRST_LINE=0
// RUN: %launch %s --block 128 -D WIDTH=128 -D FIRST_LINE=0
// RUN: %launch %s --block 128 -D WIDTH=64 -D FIRST_LINE=1
// RUN: %launch %s --block 128 -D WIDTH=128 -D FIRST_LINE=3

#include "gpusem.cuh"
#include "gpusem/wgmma.cuh"

constexpr unsigned line_words = WIDTH / 4;

__device__ void fill(unsigned *tile, unsigned lines, reference_matrix matrix) {
  for (unsigned i = thread_rank(); i < lines * line_words; i += block_threads())
    tile[swizzled(4 * i, WIDTH) / 4] = matrix.packed(i / line_words, i % line_words);
}

extern "C" __global__ void test(unsigned *out) {
  __shared__ alignas(1024) unsigned buffer[32 * FIRST_LINE + 80 * line_words];
  unsigned *left = &buffer[32 * FIRST_LINE], *right = &left[64 * line_words];
  const reference_matrix a{element::f16, 1}, b{element::f16, 2};
  fill(left, 64, a);
  fill(right, 16, b);
  publish_operands();

  float d[8] = {};
  WGMMA_BATCH(d, {
    for (unsigned word = 0; word < line_words; word += 8)
      wgmma_f16(d, matrix_descriptor(&left[word], 16, 8 * WIDTH, WIDTH, FIRST_LINE),
                matrix_descriptor(&right[word], 16, 8 * WIDTH, WIDTH, FIRST_LINE));
  });
  CHECK_PRODUCT(d, a, b, WIDTH / 2);
}
