// A sum that single precision can't hold may round either way, and a subnormal input may count or
// not.
//
// RULE: wgmma.float-details
// REQUIRES: wgmma
// RUN: %launch %s --block 128

#include "gpusem.cuh"
#include "gpusem/wgmma.cuh"

// Column 0 of A meets a 1 in every column of B. The rest of B is zero.
__device__ __forceinline__ float add_half(float sum, unsigned half, plain_operand<16> &ones) {
  unsigned first = lane_id() % 4 == 0 ? half : 0, a[4] = {first, first, 0, 0};
  float d[8] = {sum, sum, sum, sum, sum, sum, sum, sum};
  pin(a);
  WGMMA_BATCH(d, wgmma_f16(d, a, ones.descriptor()));
  return d[7];
}

extern "C" __global__ void test(unsigned *out) {
  constexpr unsigned one = 0x3c00, one_and_a_half = 0x3e00, two = 0x4000, smallest = 0x0001;
  __shared__ plain_operand<16> ones;
  unsigned i = thread_rank();
  ones.words[i / 64][i / 4 % 2][i / 8 % 8][i % 4] = i % 8 == 0 ? one : 0;
  publish_operands();

  float exact = add_half(0x1p23f, two, ones);
  float inexact = add_half(0x1p23f, one_and_a_half, ones);
  float tiny = add_half(0, smallest, ones);
  CHECK_EQ(exact, 0x1p23f + 2);
  CHECK_TRUE(inexact == 0x1p23f + 1 || inexact == 0x1p23f + 2);
  CHECK_TRUE(tiny == 0 || tiny == 0x1p-24f);
}
