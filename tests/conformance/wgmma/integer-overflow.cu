// An integer accumulator wraps, unless .satfinite holds it at its limits.
//
// RULE: wgmma.result
// REQUIRES: wgmma
// RUN: %launch %s --block 128

#include "gpusem.cuh"
#include "gpusem/wgmma.cuh"

DEFINE_WGMMA(wgmma_wrapping, "m64n16k32.s32.s8.s8", int, "+r", "")
DEFINE_WGMMA(wgmma_saturating, "m64n16k32.s32.s8.s8.satfinite", int, "+r", "")

extern "C" __global__ void test(unsigned *out) {
  __shared__ plain_operand<64> left;
  __shared__ plain_operand<16> right;
  const reference_matrix a{element::s8, 1}, b{element::s8, 2};
  left.fill(a);
  right.fill(b);
  publish_operands();

  constexpr long long most = 0x7fffffff, least = -most - 1;
  int wrapped[8], saturated[8];
  for (unsigned i = 0; i < 8; i++)
    wrapped[i] = saturated[i] = i % 2 ? most - 5 : least + 5;
  WGMMA_BATCH(wrapped, wgmma_wrapping(wrapped, left.descriptor(), right.descriptor()));
  WGMMA_BATCH(saturated, wgmma_saturating(saturated, left.descriptor(), right.descriptor()));
  for (unsigned i = 0; i < 8; i++) {
    long long exact = (i % 2 ? most - 5 : least + 5) + reference_product(a, b, 32, i);
    CHECK_EQ(wrapped[i], int(exact));
    CHECK_EQ(saturated[i], min(max(exact, least), most));
  }
}
