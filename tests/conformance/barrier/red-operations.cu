// Every thread gets the count, AND and OR of all votes, also when one thread alone decides them.
//
// RULE: barrier.red-result
// REQUIRES: sm_80+
// RUN: %launch %s --block 96

#include "gpusem.cuh"

extern "C" __global__ void test(unsigned *out) {
  const unsigned thresholds[] = {0, 1, 32, 45, 95, 96};

  for (unsigned voters : thresholds) {
    bool vote = 95 - threadIdx.x < voters;
    unsigned count = __syncthreads_count(vote);
    bool all = __syncthreads_and(vote), any = __syncthreads_or(vote);
    CHECK_EQ(count, voters);
    CHECK_EQ(all, voters == 96);
    CHECK_EQ(any, voters != 0);
  }
}
