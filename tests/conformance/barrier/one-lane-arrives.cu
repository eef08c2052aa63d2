// Unlike an mbarrier, bar.arrive can't be left to one lane: the whole warp must run it.
//
// RULE: barrier.aligned-divergence, barrier.arrive-does-not-wait
// REQUIRES: sm_80+
// RUN: %launch %s --block 64 -D LANES=32
// RUN: %launch %s --block 64 -D LANES=1 --unbounded --expect undefined:barrier.aligned-divergence

#include "gpusem.cuh"

extern "C" __global__ void test(unsigned *out) {
  unsigned lane = lane_id(), seen = 0;

  if (warp_rank() == 1) {
    out[lane] = pattern(lane);
    __syncwarp();
    if (lane < LANES)
      asm volatile("bar.arrive 1, 64;" ::: "memory");
  } else {
    asm volatile("bar.sync 1, 64;" ::: "memory");
    seen = out[31 - lane];
  }
  __syncthreads();
  if (warp_rank() == 0)
    CHECK_EQ(seen, pattern(31 - lane));
}
