// A tf32 input loses its low 13 bits by truncation. To round it takes a cvt beforehand.
//
// RULE: wgmma.result
// REQUIRES: wgmma
// RUN: %launch %s --block 128 -D CONVERT=1
// RUN: %launch %s --block 128 -D CONVERT=0 --expect failure 2>&1 | FileCheck %s

#include "gpusem.cuh"
#include "gpusem/wgmma.cuh"

DEFINE_WGMMA_FROM_REGISTERS(wgmma_tf32, "m64n16k8.f32.tf32.tf32", float, "+f", ", 1, 1")

extern "C" __global__ void test(unsigned *out) {
  __shared__ plain_operand<16> ones;
  unsigned i = thread_rank();
  ones.words[i / 64][i / 4 % 2][i / 8 % 8][i % 4] = i % 8 == 0 ? __float_as_uint(1) : 0;
  publish_operands();

  // Its neighbours in tf32 are 1024 and 1025.
  unsigned input = __float_as_uint(1024.875f);
  if (CONVERT)
    asm("cvt.rna.tf32.f32 %0, %1;" : "=r"(input) : "f"(__uint_as_float(input)));
  unsigned a[4] = {input, input, input, input};
  float d[8] = {};
  pin(a);
  WGMMA_BATCH(d, wgmma_tf32(d, a, ones.descriptor()));
  if (thread_rank() == 0)
    // CHECK: tf32-truncates.cu:[[@LINE+1]]: failure: {{.*}}expected 1025{{.*}}, actual 1024
    CHECK_EQ(d[0], 1025);
}
