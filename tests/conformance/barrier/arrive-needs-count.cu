// An arrive has no form that means the whole CTA: its count may not be 0.
//
// RULE: barrier.count-valid
// REQUIRES: sm_80+
// DEFINE: %{two-warps} = %launch %s --block 64 --arg buffer:256
// RUN: %{two-warps} --arg u32:64 -D CONSTANT=64
// RUN: %{two-warps} --arg u32:0 -D CONSTANT=64 --unbounded --expect undefined:barrier.count-valid
// RUN: %{two-warps} --arg u32:64 -D CONSTANT=0 --expect rejected 2>&1 | FileCheck %s
// CHECK: requires a non-zero thread count

#include "gpusem.cuh"
#include "gpusem/named_barrier.cuh"

extern "C" __global__ void test(unsigned *out, unsigned threads) {
  unsigned lane = lane_id();

  if (warp_rank() == 1) {
    out[lane] = pattern(lane, 1);
    barrier_arrive(1, threads);
    out[32 + lane] = pattern(lane, 2);
    asm volatile("barrier.arrive 2, %0;" ::"n"(CONSTANT) : "memory");
  } else {
    barrier_sync(1, 64);
    unsigned first = out[lane];
    barrier_sync(2, 64);
    CHECK_EQ(first, pattern(lane, 1));
    CHECK_EQ(out[32 + lane], pattern(lane, 2));
  }
}
