// The registers that hold A are in use until the wait, as the accumulator is.
//
// RULE: wgmma.registers-in-flight
// REQUIRES: wgmma
// RUN: %launch %s --block 128 -D WAIT_FIRST=1
// Under -G the array is in local memory, so the registers that the wgmma has are never overwritten.
// RUN: %if !build-debug %{ %launch %s --block 128 -D WAIT_FIRST=0 \
// RUN:   --expect undefined:wgmma.registers-in-flight \
// RUN:   %if model %{ 2>&1 | FileCheck %s %} %}

#include "gpusem.cuh"
#include "gpusem/wgmma.cuh"

extern "C" __global__ void test(unsigned *out) {
  __shared__ plain_operand<16> right;
  const reference_matrix a{element::f16, 1}, b{element::f16, 2};
  right.fill(b);
  publish_operands();

  unsigned left[4];
  a.load_fragment(left, 16 * warp_rank());
  float d[8] = {};
  pin(d);
  // The second round subtracts what the first added, and the third adds it again.
#pragma unroll 1
  for (unsigned round = 0; round < 3; round++) {
    pin(left);
    wgmma_fence();
    wgmma_f16(d, left, right.descriptor());
    wgmma_commit_group();
    if (WAIT_FIRST)
      wgmma_wait_group();
    for (unsigned &pair : left)
      // CHECK: a-registers-in-flight.cu:[[@LINE+1]]: undefined
      asm volatile("xor.b32 %0, %0, 0x80008000;" : "+r"(pair));
  }
  wgmma_wait_group();
  pin(d);
  CHECK_PRODUCT(d, a, b, 16);
}
