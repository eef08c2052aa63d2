// A may come from registers, where each thread holds four words whatever the element's size.
//
// RULE: wgmma.result
// REQUIRES: wgmma
// RUN: %launch %s --block 128 -D A=f16 -D B=f16 -D MULTIPLY=wgmma_f16 -D Sum=float
// RUN: %launch %s --block 128 -D A=tf32 -D B=tf32 -D MULTIPLY=wgmma_tf32 -D Sum=float
// RUN: %launch %s --block 128 -D A=e5m2 -D B=e4m3 -D MULTIPLY=wgmma_fp8 -D Sum=float
// RUN: %launch %s --block 128 -D A=u8 -D B=s8 -D MULTIPLY=wgmma_bytes -D Sum=int

#include "gpusem.cuh"
#include "gpusem/wgmma.cuh"

DEFINE_WGMMA_FROM_REGISTERS(wgmma_tf32, "m64n16k8.f32.tf32.tf32", float, "+f", ", 1, 1")
DEFINE_WGMMA_FROM_REGISTERS(wgmma_fp8, "m64n16k32.f32.e5m2.e4m3", float, "+f", ", 1, 1")
DEFINE_WGMMA_FROM_REGISTERS(wgmma_bytes, "m64n16k32.s32.u8.s8", int, "+r", "")

extern "C" __global__ void test(unsigned *out) {
  __shared__ plain_operand<16> right;
  const reference_matrix a{element::A, 1}, b{element::B, 2};
  right.fill(b);
  publish_operands();

  unsigned left[4];
  a.load_fragment(left, 16 * warp_rank());
  pin(left);
  Sum d[8] = {};
  WGMMA_BATCH(d, MULTIPLY(d, left, right.descriptor()));
  CHECK_PRODUCT(d, a, b, 32 / element_bytes(a.type));
}
