// fence.mbarrier_init before a relaxed cluster arrive publishes no data set up with the barrier.
//
// RULE: memory.mbarrier-init-fence, cluster.barrier-unordered-accesses
// REQUIRES: sm_90+
// RUN: %launch %s --cluster 2 -D ARRIVE=cluster_arrive
// RUN: %launch %s --cluster 2 -D ARRIVE=cluster_arrive_relaxed --expect race

#include "gpusem.cuh"

extern "C" __global__ void test(unsigned *out) {
  __shared__ mbarrier taken;
  __shared__ unsigned first_tile;

  first_tile = pattern(cluster_rank());
  mbarrier_init(&taken, 1);
  fence_mbarrier_init();
  ARRIVE();
  cluster_wait();

  unsigned seen = cluster_load(map_shared(&first_tile, next_rank()));
  mbarrier_arrive(map_shared(&taken, next_rank()));
  mbarrier_wait_cluster(&taken, 0);
  cluster_sync();
  CHECK_EQ(seen, pattern(next_rank()));
}
