// A reduction orders memory as a sync does, so it alone can pace a loop that runs until all agree.
//
// RULE: barrier.publishes, barrier.red-result
// REQUIRES: sm_80+
// RUN: %launch %s --block 64

#include "gpusem.cuh"

extern "C" __global__ void test(unsigned *out) {
  __shared__ unsigned labels[2][64];
  unsigned self = threadIdx.x, label = pattern(self), rounds = 0;

  // Thread 0's label spreads by 9 places a round, so the eighth round finds no change.
  for (bool changed = true; rounds < 20; rounds++) {
    labels[rounds % 2][self] = label;
    if (!__syncthreads_or(changed))
      break;
    unsigned next = labels[rounds % 2][self < 9 ? 0 : self - 9];
    changed = next != label;
    label = next;
  }
  CHECK_EQ(label, pattern(0));
  CHECK_EQ(rounds, 8);
}
