// The cluster barrier publishes nothing to the CTAs of another cluster.
//
// RULE: cluster.barrier-publishes
// REQUIRES: sm_90+
// RUN: %launch %s --grid 4 --cluster 4
// RUN: %launch %s --grid 4 --cluster 2 --expect race

#include "gpusem.cuh"

extern "C" __global__ void test(unsigned *out) {
  unsigned opposite = gridDim.x - 1 - blockIdx.x;

  out[blockIdx.x] = pattern(blockIdx.x);
  cluster_sync();
  CHECK_EQ(out[opposite], pattern(opposite));
}
