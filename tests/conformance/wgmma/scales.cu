// A false scale-d discards the accumulator, even a NaN, and a scale of -1 negates its input.
//
// RULE: wgmma.result, wgmma.same-shape-chain
// REQUIRES: wgmma
// RUN: %launch %s --block 128

#include "gpusem.cuh"
#include "gpusem/wgmma.cuh"

DEFINE_WGMMA(wgmma_minus_a, "m64n16k16.f32.f16.f16", float, "+f", ", -1, 1, 0, 0")
DEFINE_WGMMA(wgmma_minus_b, "m64n16k16.f32.f16.f16", float, "+f", ", 1, -1, 0, 0")
DEFINE_WGMMA(wgmma_minus_both, "m64n16k16.f32.f16.f16", float, "+f", ", -1, -1, 0, 0")

extern "C" __global__ void test(unsigned *out) {
  __shared__ plain_operand<64> left;
  __shared__ plain_operand<16> right, other;
  const reference_matrix a{element::f16, 1}, b{element::f16, 2}, c{element::f16, 3};
  left.fill(a);
  right.fill(b);
  other.fill(c);
  publish_operands();

  float d[8];
  for (float &sum : d)
    sum = __uint_as_float(0x7fffffff);
  WGMMA_BATCH(d, {
    wgmma_minus_a(d, left.descriptor(), right.descriptor(), false);
    wgmma_minus_b(d, left.descriptor(), right.descriptor());
    wgmma_minus_both(d, left.descriptor(), other.descriptor());
  });
  for (unsigned i = 0; i < 8; i++)
    CHECK_EQ(d[i], reference_product(a, c, 16, i) - 2 * reference_product(a, b, 16, i));
}
