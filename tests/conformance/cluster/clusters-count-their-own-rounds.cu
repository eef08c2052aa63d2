// Each cluster has a barrier of its own, so clusters may go through different numbers of rounds.
//
// RULE: cluster.barrier-reusable, cluster.barrier-waits-for-live-threads
// REQUIRES: sm_90+
// RUN: %launch %s --grid 12 --cluster 3

#include "gpusem.cuh"

extern "C" __global__ void test(unsigned *out) {
  unsigned cluster = blockIdx.x / cluster_size();
  unsigned *value = out + cluster, expected = 0;

  // The ranks take turns at a recurrence whose result depends on their order.
  for (unsigned round = 0; round < 2 + 3 * cluster; round++) {
    if (round % cluster_size() == cluster_rank())
      *value = 31 * *value + pattern(round, cluster);
    expected = 31 * expected + pattern(round, cluster);
    cluster_sync();
  }
  CHECK_EQ(*value, expected);
}
