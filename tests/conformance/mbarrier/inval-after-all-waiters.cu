// That one thread has seen the last phase end does not let it invalidate: others may still poll.
//
// RULE: mbarrier.use-needs-live-object, mbarrier.inval-frees-word
// REQUIRES: sm_80+
// RUN: %launch %s --block 64 -D SYNC=1
// RUN: %launch %s --block 64 -D SYNC=0 --expect undefined:mbarrier.use-needs-live-object

#include "gpusem.cuh"

extern "C" __global__ void test(unsigned *out) {
  __shared__ mbarrier bar;
  unsigned self = threadIdx.x, opposite = blockDim.x - 1 - self;

  if (self == 0)
    mbarrier_init(&bar, blockDim.x);
  __syncthreads();

  out[self] = pattern(self);
  mbarrier_wait_token(&bar, mbarrier_arrive(&bar));
  CHECK_EQ(out[opposite], pattern(opposite));

  if (SYNC)
    __syncthreads();
  if (self == 0)
    mbarrier_inval(&bar);
}
