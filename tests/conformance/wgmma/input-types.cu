// With both operands in shared memory, each input type gives the exact product.
//
// RULE: wgmma.result
// REQUIRES: wgmma
// RUN: %launch %s --block 128 -D A=f16 -D B=f16 -D MULTIPLY=wgmma_f16 -D Sum=float
// RUN: %launch %s --block 128 -D A=bf16 -D B=bf16 -D MULTIPLY=wgmma_bf16 -D Sum=float
// RUN: %launch %s --block 128 -D A=tf32 -D B=tf32 -D MULTIPLY=wgmma_tf32 -D Sum=float
// RUN: %launch %s --block 128 -D A=e4m3 -D B=e5m2 -D MULTIPLY=wgmma_fp8 -D Sum=float
// RUN: %launch %s --block 128 -D A=s8 -D B=u8 -D MULTIPLY=wgmma_bytes -D Sum=int

#include "gpusem.cuh"
#include "gpusem/wgmma.cuh"

DEFINE_WGMMA(wgmma_bf16, "m64n16k16.f32.bf16.bf16", float, "+f", ", 1, 1, 0, 0")
DEFINE_WGMMA(wgmma_tf32, "m64n16k8.f32.tf32.tf32", float, "+f", ", 1, 1")
DEFINE_WGMMA(wgmma_fp8, "m64n16k32.f32.e4m3.e5m2", float, "+f", ", 1, 1")
DEFINE_WGMMA(wgmma_bytes, "m64n16k32.s32.s8.u8", int, "+r", "")

extern "C" __global__ void test(unsigned *out) {
  __shared__ plain_operand<64> left;
  __shared__ plain_operand<16> right;
  const reference_matrix a{element::A, 1}, b{element::B, 2};
  left.fill(a);
  right.fill(b);
  publish_operands();

  Sum d[8] = {};
  WGMMA_BATCH(d, MULTIPLY(d, left.descriptor(), right.descriptor()));
  CHECK_PRODUCT(d, a, b, 32 / element_bytes(a.type));
}
