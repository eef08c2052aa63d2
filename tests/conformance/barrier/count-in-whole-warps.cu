// A thread count must be a multiple of 32, in a register as well as in a constant.
//
// RULE: barrier.count-valid
// REQUIRES: sm_80+
// DEFINE: %{two-warps} = %launch %s --block 64 --arg buffer:256
// RUN: %{two-warps} --arg u32:64 -D CONSTANT=64
// RUN: %{two-warps} --arg u32:48 -D CONSTANT=64 --unbounded --expect undefined:barrier.count-valid
// RUN: %{two-warps} --arg u32:64 -D CONSTANT=48 --expect rejected 2>&1 | FileCheck %s
// CHECK: must be in multiple of warp size

#include "gpusem.cuh"
#include "gpusem/named_barrier.cuh"

extern "C" __global__ void test(unsigned *out, unsigned threads) {
  unsigned self = threadIdx.x;

  out[self] = pattern(self);
  barrier_sync(1, threads);
  unsigned seen = out[63 - self];
  asm volatile("barrier.sync 1, %0;" ::"n"(CONSTANT) : "memory");
  out[self] = seen;
  CHECK_EQ(seen, pattern(63 - self));
}
