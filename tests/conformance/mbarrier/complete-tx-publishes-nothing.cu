// complete_tx is relaxed, so a thread that fills a tile by hand needs a fence before it signals.
//
// RULE: mbarrier.complete-tx-subtracts, mbarrier.relaxed-orders-nothing
// REQUIRES: sm_90+
// RUN: %launch %s --block 64 -D FENCE=1
// RUN: %launch %s --block 64 -D FENCE=0 --expect race

#include "gpusem.cuh"

extern "C" __global__ void test(unsigned *out) {
  __shared__ mbarrier filled;
  __shared__ unsigned tile[8];

  if (threadIdx.x == 0) {
    poison(tile, 8);
    mbarrier_init(&filled, 1);
    mbarrier_arrive_expect_tx(&filled, sizeof tile);
  }
  __syncthreads();

  if (threadIdx.x == 32) {
    fill_pattern(tile, 8);
    if (FENCE)
      fence<scope::cta>();
    mbarrier_complete_tx(&filled, sizeof tile);
  } else if (threadIdx.x == 0) {
    mbarrier_wait(&filled, 0);
    for (unsigned i = 0; i < 8; i++)
      CHECK_EQ(tile[i], pattern(i));
  }
}
