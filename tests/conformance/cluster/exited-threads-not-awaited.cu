// The cluster barrier does not wait for lanes, warps or whole CTAs that have exited.
//
// RULE: cluster.barrier-waits-for-live-threads
// REQUIRES: sm_90+
// RUN: %launch %s --cluster 3 --block 64 -D STAYING=48
// RUN: %launch %s --cluster 3 --block 64 -D STAYING=32
// RUN: %launch %s --cluster 3 --block 64 -D STAYING=0

#include "gpusem.cuh"

extern "C" __global__ void test(unsigned *out) {
  unsigned rank = cluster_rank();

  if (rank == 2 && int(threadIdx.x) >= STAYING)
    return;
  out[rank * blockDim.x + threadIdx.x] = pattern(threadIdx.x, rank);
  cluster_sync();

  unsigned other = rank == 0 ? 1 : 0;
  CHECK_EQ(out[other * blockDim.x + threadIdx.x], pattern(threadIdx.x, other));
}
