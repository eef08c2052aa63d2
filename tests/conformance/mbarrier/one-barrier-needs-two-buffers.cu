// One barrier for each step orders writes before reads, but not those reads before the next writes.
//
// RULE: mbarrier.wait-acquires, mbarrier.phase-rearms
// REQUIRES: sm_80+
// RUN: %launch %s --block 64 -D BUFFERS=2
// RUN: %launch %s --block 64 -D BUFFERS=1 --expect race

#include "gpusem.cuh"

extern "C" __global__ void test(unsigned *out) {
  __shared__ mbarrier bar;
  __shared__ unsigned buffers[BUFFERS][64];
  unsigned self = threadIdx.x;

  if (self == 0)
    mbarrier_init(&bar, 64);
  __syncthreads();

  // A prefix sum of 1, 2, 3...
  unsigned sum = self + 1;
  for (unsigned step = 0; step < 6; step++) {
    unsigned *sums = buffers[step % BUFFERS], distance = 1 << step;
    sums[self] = sum;
    mbarrier_wait_token(&bar, mbarrier_arrive(&bar));
    if (self >= distance)
      sum += sums[self - distance];
  }
  CHECK_EQ(sum, (self + 1) * (self + 2) / 2);
}
