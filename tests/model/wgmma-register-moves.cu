// Copies of a wgmma's registers are not accesses, in whatever form the compiler makes them, and a
// real access is still found behind them.
//
// RULE: wgmma.registers-in-flight, wgmma.fence-required
// REQUIRES: wgmma
// DEFINE: %{launch} = %launch %s --block 128
// RUN: %{launch} -D 'BEFORE=' -D 'DURING=sums=copied(sums)' -D 'AFTER=wgmma_fence()'
// RUN: %{launch} -D 'BEFORE=sums.d[2]=0' -D 'DURING=' -D 'AFTER='
// RUN: %{launch} -D 'BEFORE=' -D 'DURING=out[thread_rank()]=doubled(sums.d[2])' -D 'AFTER=' \
// RUN:   --expect undefined:wgmma.registers-in-flight
// RUN: %{launch} -D 'BEFORE=' -D 'DURING=out[thread_rank()]=copied(sums).d[2]' -D 'AFTER=' \
// RUN:   --expect undefined:wgmma.registers-in-flight
// RUN: %{launch} -D 'BEFORE=sums.d[2]=doubled(out[0])' -D 'DURING=' -D 'AFTER=' \
// RUN:   --expect undefined:wgmma.fence-required
// RUN: %{launch} -D 'BEFORE=' -D 'DURING=' -D 'AFTER=sums.d[2]=0' \
// RUN:   --expect undefined:wgmma.fence-required

#include "gpusem.cuh"
#include "gpusem/wgmma.cuh"

struct accumulator {
  float d[8];
};

__device__ __noinline__ accumulator copied(accumulator sums) {
  return sums;
}

__device__ __noinline__ float doubled(float value) {
  return 2 * value;
}

extern "C" __global__ void test(float *out) {
  __shared__ f16_operands operands;
  operands.fill_and_publish();

  accumulator sums = {};
  wgmma_fence();
  BEFORE;
  operands.multiply(sums.d);
  wgmma_commit_group();
  DURING;
  wgmma_wait_group();
  AFTER;
  operands.multiply(sums.d);
  wgmma_commit_group();
  wgmma_wait_group();
  pin(sums.d);
  CHECK_EQ(sums.d[2], 2 * operands.product(2));
}
