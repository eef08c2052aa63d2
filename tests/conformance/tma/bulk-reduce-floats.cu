// Floating-point bulk additions round to nearest even. f16 and bf16 keep subnormal numbers,
// and what f32 does with them is left to the implementation.
//
// RULE: tma.reduce-elementwise
// REQUIRES: sm_90+
// RUN: %launch %s

#include "gpusem.cuh"
#include "gpusem/bulk_collective.cuh"

// Each row has a plain sum, a tie that rounds down, one that rounds up, and subnormal inputs.
__device__ const unsigned before[3][4] = {{0x3f800000, 0x4b800000, 0x4b800001, 0x00000003},
                                          {0x3c003c00, 0x68006800, 0x68016801, 0x00030003},
                                          {0x3f803f80, 0x43804380, 0x43814381, 0x00030003}};
__device__ const unsigned added[3][4] = {{0x40000000, 0x3f800000, 0x3f800000, 0x00000004},
                                         {0x40004200, 0x3c003c00, 0x3c003c00, 0x00040005},
                                         {0x40004040, 0x3f803f80, 0x3f803f80, 0x00040005}};
__device__ const unsigned after[3][4] = {{0x40400000, 0x4b800000, 0x4b800002},
                                         {0x42004400, 0x68006800, 0x68026802, 0x00070008},
                                         {0x40404080, 0x43804380, 0x43824382, 0x00070008}};
constexpr unsigned f32_subnormal = 3;

extern "C" __global__ void test(unsigned *out) {
  __shared__ alignas(16) unsigned source[12];
  for (unsigned i = 0; i < 12; i++) {
    out[i] = before[i / 4][i % 4];
    source[i] = added[i / 4][i % 4];
  }
  fence_proxy_async();

  bulk_reduce("add.f32", &out[0], &source[0], 16);
  bulk_reduce("add.noftz.f16", &out[4], &source[4], 16);
  bulk_reduce("add.noftz.bf16", &out[8], &source[8], 16);
  bulk_commit_group();
  bulk_wait_group();
  for (unsigned i = 0; i < 12; i++)
    if (i != f32_subnormal)
      CHECK_EQ(out[i], after[i / 4][i % 4]);
  printf("observed: f32 subnormals 3 + 4 give %u\n", out[f32_subnormal]);
}
