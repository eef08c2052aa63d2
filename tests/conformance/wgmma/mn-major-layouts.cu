// A transposed operand runs along M or N. Under a swizzle the leading offset steps that way and the
// stride offset steps along K. With no swizzle it is the other way round.
//
// RULE: wgmma.result
// REQUIRES: wgmma
// RUN: %launch %s --block 128 -D SWIZZLE=0
// RUN: %launch %s --block 128 -D SWIZZLE=32
// RUN: %launch %s --block 128 -D SWIZZLE=64
// RUN: %launch %s --block 128 -D SWIZZLE=128

#include "gpusem.cuh"
#include "gpusem/wgmma.cuh"

DEFINE_WGMMA(wgmma_transposed, "m64n16k16.f32.f16.f16", float, "+f", ", 1, 1, 1, 1")

// An atom holds 8 of K for as many lines as fit its width. There are gaps between atoms along K.
constexpr unsigned width = SWIZZLE ? SWIZZLE : 16, along_lines = 8 * width, along_k = 2048;

__device__ unsigned long long fill(unsigned short *tile, unsigned lines, reference_matrix matrix) {
  for (unsigned i = thread_rank(); i < lines * 16; i += block_threads()) {
    unsigned line = i / 16, k = i % 16;
    unsigned atom = 2 * line / width * along_lines + k / 8 * along_k;
    tile[swizzled(atom + k % 8 * width + 2 * line % width, SWIZZLE) / 2] = matrix.bits(line, k);
  }
  return SWIZZLE ? matrix_descriptor(tile, along_lines, along_k, SWIZZLE)
                 : matrix_descriptor(tile, along_k, along_lines, 0);
}

extern "C" __global__ void test(unsigned *out) {
  __shared__ alignas(1024) unsigned short tiles[2][along_k];
  const reference_matrix a{element::f16, 1}, b{element::f16, 2};
  unsigned long long left = fill(tiles[0], 64, a), right = fill(tiles[1], 16, b);
  publish_operands();

  float d[8] = {};
  WGMMA_BATCH(d, wgmma_transposed(d, left, right));
  CHECK_PRODUCT(d, a, b, 16);
}
