// arrive.expect_tx is no warp-wide operation: outside the leader's branch it arrives 32 times.
//
// RULE: mbarrier.count-range, mbarrier.arrive-expect-tx-order
// REQUIRES: sm_90+
// RUN: %launch %s --block 32 -D GUARDED=1
// RUN: %launch %s --block 32 -D GUARDED=0 --expect undefined:mbarrier.count-range

#include "gpusem.cuh"

extern "C" __global__ void test(unsigned *out) {
  __shared__ mbarrier bar;
  bool leader = block_leader();

  if (leader)
    mbarrier_init(&bar, 1);
  __syncthreads();

  if (leader || !GUARDED)
    mbarrier_arrive_expect_tx(&bar, 128);
  CHECK_TRUE(!mbarrier_test_wait(&bar, 0));
  __syncthreads();

  mbarrier_complete_tx(&bar, 4); // this too counts once for each lane
  mbarrier_wait(&bar, 0);
}
