// Only one thread may initialise a barrier, and `threadIdx.x == 0` picks several in a 2-D block.
//
// RULE: mbarrier.reinit-needs-inval
// REQUIRES: sm_80+
// RUN: %launch %s --block 64
// RUN: %launch %s --block 32,2 --expect undefined:mbarrier.reinit-needs-inval

#include "gpusem.cuh"

extern "C" __global__ void test(unsigned *out) {
  __shared__ mbarrier bar;
  unsigned self = thread_rank(), opposite = block_threads() - 1 - self;

  if (threadIdx.x == 0)
    mbarrier_init(&bar, block_threads());
  __syncthreads();

  out[self] = pattern(self);
  mbarrier_wait_token(&bar, mbarrier_arrive(&bar));
  CHECK_EQ(out[opposite], pattern(opposite));
}
