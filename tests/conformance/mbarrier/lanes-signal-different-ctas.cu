// One arrival instruction can reach a different CTA from each lane, which makes a cluster barrier.
//
// RULE: mbarrier.remote-signal, mbarrier.arrive-decrements
// REQUIRES: sm_90+
// RUN: %launch %s --cluster 8 --block 8

#include "gpusem.cuh"

extern "C" __global__ void test(unsigned *out) {
  // A fast peer may signal the next round before this CTA has heard from a slow one.
  __shared__ mbarrier heard[2];
  unsigned peer = threadIdx.x;

  if (threadIdx.x < 2)
    mbarrier_init(&heard[threadIdx.x], cluster_size());
  cluster_sync();

  for (unsigned round = 0; round < 4; round++) {
    unsigned *board = out + 64 * round;
    board[8 * peer + cluster_rank()] = pattern(cluster_rank(), round);
    mbarrier_arrive(map_shared(&heard[round % 2], peer));
    mbarrier_wait_cluster(&heard[round % 2], round / 2);
    unsigned sender = 7 - peer;
    CHECK_EQ(board[8 * cluster_rank() + sender], pattern(sender, round));
    __syncthreads();
  }
  cluster_sync();
}
