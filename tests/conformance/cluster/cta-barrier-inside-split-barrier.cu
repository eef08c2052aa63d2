// CTA barriers between a cluster arrive and its wait work, and neither end nor restart its round.
//
// RULE: cluster.barrier-waits-for-live-threads, barrier.sync-waits
// REQUIRES: sm_90+
// RUN: %launch %s --cluster 2 --block 64

#include "gpusem.cuh"

extern "C" __global__ void test(unsigned *out) {
  __shared__ unsigned words[64];
  unsigned self = cluster_rank(), opposite = 63 - threadIdx.x;

  block_poison(words, 64);
  __syncthreads();
  if (self == 1)
    __nanosleep(100000); // so that rank 0 goes through its CTA barriers with the round still open
  out[64 * self + threadIdx.x] = pattern(threadIdx.x, self);
  cluster_arrive();

  for (unsigned round = 2; round < 5 - self; round++) {
    words[threadIdx.x] = pattern(threadIdx.x, round);
    __syncthreads();
    CHECK_EQ(words[opposite], pattern(opposite, round));
    __syncthreads();
  }

  cluster_wait();
  CHECK_EQ(out[64 * next_rank() + opposite], pattern(opposite, next_rank()));
}
