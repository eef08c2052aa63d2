// An accumulator must be cleared before the opening barrier, or a peer's early addition is lost.
//
// RULE: cluster.barrier-publishes, dsmem.mapa
// REQUIRES: sm_90+
// RUN: %launch %s --cluster 2 -D CLEAR_FIRST=1
// RUN: %launch %s --cluster 2 -D CLEAR_FIRST=0 --expect race

#include "gpusem.cuh"

extern "C" __global__ void test(unsigned *out) {
  __shared__ unsigned sum;

  if (CLEAR_FIRST)
    sum = 0;
  cluster_sync();
  if (!CLEAR_FIRST)
    sum = 0;
  fetch_add<scope::cluster>(map_generic(&sum, 0), pattern(cluster_rank()));
  cluster_sync();
  CHECK_EQ(sum, cluster_rank() == 0 ? pattern(0) + pattern(1) : 0);
}
