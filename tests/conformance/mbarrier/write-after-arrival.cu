// An arrival publishes what came before it, and not the work that overlaps the wait.
//
// RULE: mbarrier.wait-acquires
// REQUIRES: sm_80+
// RUN: %launch %s --block 64 -D READ=before
// RUN: %launch %s --block 64 -D READ=between --expect race

#include "gpusem.cuh"

extern "C" __global__ void test(unsigned *out) {
  __shared__ mbarrier bar;
  __shared__ unsigned before[64], between[64];
  unsigned self = threadIdx.x, opposite = 63 - self;

  before[self] = between[self] = poison_word;
  if (self == 0)
    mbarrier_init(&bar, 64);
  __syncthreads();

  before[self] = pattern(self);
  mbarrier_token token = mbarrier_arrive(&bar);
  between[self] = pattern(self);
  mbarrier_wait_token(&bar, token);
  CHECK_EQ(READ[opposite], pattern(opposite));
}
