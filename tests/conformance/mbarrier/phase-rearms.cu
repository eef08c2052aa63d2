// A barrier rearms as its phase ends, so threads can run through many phases with nothing between.
//
// RULE: mbarrier.phase-rearms, mbarrier.parity-result
// REQUIRES: sm_80+
// RUN: %launch %s --block 3
// RUN: %launch %s --block 96

#include "gpusem.cuh"

extern "C" __global__ void test(unsigned *out) {
  __shared__ mbarrier bar;
  __shared__ unsigned slots[2][96];
  unsigned self = threadIdx.x, opposite = blockDim.x - 1 - self;

  slots[0][self] = slots[1][self] = poison_word;
  if (self == 0)
    mbarrier_init(&bar, blockDim.x);
  __syncthreads();

  for (unsigned phase = 0; phase < 9; phase++) {
    slots[phase % 2][self] = pattern(self, phase);
    mbarrier_arrive(&bar);
    mbarrier_wait(&bar, phase % 2);
    CHECK_EQ(slots[phase % 2][opposite], pattern(opposite, phase));
  }
}
