// An f16 accumulator packs two neighbouring columns into each register.
//
// RULE: wgmma.result
// REQUIRES: wgmma
// RUN: %launch %s --block 128

#include "gpusem.cuh"
#include "gpusem/wgmma.cuh"

DEFINE_WGMMA(wgmma_halves, "m64n32k16.f16.f16.f16", unsigned, "+r", ", 1, 1, 0, 0")

extern "C" __global__ void test(unsigned *out) {
  __shared__ plain_operand<64> left;
  __shared__ plain_operand<32> right;
  const reference_matrix a{element::f16, 1}, b{element::f16, 2};
  left.fill(a);
  right.fill(b);
  publish_operands();

  unsigned d[8];
  for (unsigned &pair : d)
    pair = 0x40003c00; // 1 and 2
  WGMMA_BATCH(d, wgmma_halves(d, left.descriptor(), right.descriptor()));
  for (unsigned i = 0; i < 16; i++)
    CHECK_EQ(half_of(d[i / 2], i % 2), 1 + int(i % 2) + reference_product(a, b, 16, i));
}
