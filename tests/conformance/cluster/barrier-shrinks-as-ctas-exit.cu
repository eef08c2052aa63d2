// When one more CTA exits in each round, while the others already wait, the barrier keeps the rest
// in step.
//
// RULE: cluster.barrier-waits-for-live-threads, cluster.barrier-reusable
// REQUIRES: sm_90+
// RUN: %launch %s --cluster 6 --block 2

#include "gpusem.cuh"

extern "C" __global__ void test(unsigned *out) {
  unsigned self = cluster_rank(), size = cluster_size();

  for (unsigned round = 0; round <= self; round++) {
    // Rank r runs r + 1 rounds, and the last rank is always late.
    if (self == size - 1)
      __nanosleep(20000);
    if (threadIdx.x == 0)
      out[round * size + self] = pattern(self, round);
    cluster_sync();
    for (unsigned rank = round; rank < size; rank++)
      CHECK_EQ(out[round * size + rank], pattern(rank, round));
  }
  __nanosleep(100000); // so that it is this exit which ends the next round
}
