// Two block-wide sums that share their scratch words need a barrier between them as well as within.
//
// RULE: barrier.publishes
// REQUIRES: sm_80+
// RUN: %launch %s --block 96 -D SYNC_BETWEEN=1
// RUN: %launch %s --block 96 -D SYNC_BETWEEN=0 --expect race

#include "gpusem.cuh"

__device__ unsigned block_sum(unsigned value) {
  __shared__ unsigned of_warp[3];
  value = __reduce_add_sync(all_lanes, value);
  if (lane_id() == 0)
    of_warp[warp_rank()] = value;
  __syncthreads();
  return of_warp[0] + of_warp[1] + of_warp[2];
}

extern "C" __global__ void test(unsigned *out) {
  unsigned sum = block_sum(threadIdx.x);
  if (SYNC_BETWEEN)
    __syncthreads();
  unsigned squares = block_sum(threadIdx.x * threadIdx.x);
  CHECK_EQ(sum, 95 * 96 / 2);
  CHECK_EQ(squares, 95 * 96 * 191 / 6);
}
