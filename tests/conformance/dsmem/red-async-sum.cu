// Concurrent red.async additions from every peer thread all count, each crediting its 4 bytes.
//
// RULE: dsmem.red-async-signals
// REQUIRES: sm_90+
// RUN: %launch %s --block 32 --cluster 2
// RUN: %launch %s --block 32 --cluster 8

#include "gpusem.cuh"

extern "C" __global__ void test(unsigned *out) {
  __shared__ mbarrier summed;
  __shared__ unsigned sum;
  unsigned self = cluster_rank() * blockDim.x + threadIdx.x;
  unsigned threads = cluster_size() * blockDim.x;

  if (self == 0) {
    sum = pattern(0);
    mbarrier_init(&summed, 1);
    mbarrier_arrive_expect_tx(&summed, (threads - blockDim.x) * sizeof sum);
  }
  cluster_sync();

  if (cluster_rank() != 0) {
    red_async_add(map_shared(&sum, 0), pattern(self), map_shared(&summed, 0));
  } else if (self == 0) {
    unsigned expected = pattern(0);
    for (unsigned sender = blockDim.x; sender < threads; sender++)
      expected += pattern(sender);
    mbarrier_wait_cluster(&summed, 0);
    CHECK_EQ(sum, expected);
  }
  cluster_sync();
}
