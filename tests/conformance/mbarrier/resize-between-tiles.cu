// To expect more threads than before, a block replaces its barrier between two CTA barriers.
//
// RULE: mbarrier.inval-frees-word, mbarrier.init-state, mbarrier.wait-acquires
// REQUIRES: sm_80+
// RUN: %launch %s --block 96

#include "gpusem.cuh"

extern "C" __global__ void test(unsigned *out) {
  __shared__ mbarrier written;
  __shared__ unsigned tile[96];
  const unsigned sizes[] = {5, 96, 33, 64};

  poison(&tile[threadIdx.x]);
  for (unsigned writers : sizes) {
    if (threadIdx.x == 0)
      mbarrier_init(&written, writers);
    __syncthreads();

    if (threadIdx.x < writers) {
      tile[threadIdx.x] = pattern(threadIdx.x, writers);
      mbarrier_arrive(&written);
    }
    mbarrier_wait(&written, 0); // each new barrier starts again at parity 0
    unsigned source = (threadIdx.x + 32) % writers;
    CHECK_EQ(tile[source], pattern(source, writers));

    __syncthreads();
    if (threadIdx.x == 0)
      mbarrier_inval(&written);
  }
}
