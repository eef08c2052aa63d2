// The aligned cluster barrier can be entered again as soon as its wait returns.
//
// RULE: cluster.barrier-reusable, cluster.barrier-publishes
// REQUIRES: sm_90+
// RUN: %launch %s --cluster 4 --block 32

#include "gpusem.cuh"

extern "C" __global__ void test(unsigned *out) {
  unsigned *own = out + cluster_rank() * blockDim.x + threadIdx.x;
  unsigned *next = out + next_rank() * blockDim.x + threadIdx.x;

  // Even rounds write and odd rounds read, so a CTA that is one round ahead or behind is caught.
  for (unsigned round = 0; round < 16; round++) {
    if (round % 2 == 0)
      *own = pattern(round, cluster_rank());
    else
      CHECK_EQ(*next, pattern(round - 1, next_rank()));
    __syncwarp();
    cluster_arrive_aligned();
    cluster_wait_aligned();
  }
}
