// One thread's remote arrival publishes its whole CTA's remote stores, after a CTA barrier.
//
// RULE: memory.causality-transitive, mbarrier.remote-signal
// REQUIRES: sm_90+
// RUN: %launch %s --cluster 2 --block 64 -D SYNC=__syncthreads
// RUN: %launch %s --cluster 2 --block 64 -D SYNC=__syncwarp --expect race

#include "gpusem.cuh"

extern "C" __global__ void test(unsigned *out) {
  __shared__ mbarrier written;
  __shared__ unsigned inbox[64];

  block_poison(inbox, 64);
  if (threadIdx.x == 0)
    mbarrier_init(&written, 1);
  cluster_sync();

  if (cluster_rank() == 0) {
    block_fill_pattern(map_generic(inbox, 1), 64);
    SYNC();
    if (threadIdx.x == 0)
      mbarrier_arrive(map_shared(&written, 1));
  } else {
    mbarrier_wait_cluster(&written, 0);
    CHECK_EQ(inbox[threadIdx.x], pattern(threadIdx.x));
  }
  cluster_sync();
}
