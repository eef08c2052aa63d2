// The cluster barrier holds everyone until the last thread comes, and then shows what it wrote.
//
// RULE: cluster.barrier-waits-for-live-threads, cluster.barrier-publishes
// REQUIRES: sm_90+
// RUN: %launch %s --cluster 2 --block 64
// RUN: %launch %s --cluster 8 --block 33

#include "gpusem.cuh"

extern "C" __global__ void test(unsigned *out) {
  unsigned threads = cluster_size() * blockDim.x;
  unsigned self = cluster_rank() * blockDim.x + threadIdx.x, last = threads - 1;

  if (self == last)
    __nanosleep(100000); // so that a barrier which let go early would show
  out[self] = pattern(self);
  cluster_sync();
  CHECK_EQ(out[last], pattern(last));
  CHECK_EQ(out[last - self], pattern(last - self));
}
