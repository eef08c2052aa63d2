// A cluster barrier does not publish an st.async: only the phase that it credits does.
//
// RULE: cluster.barrier-unordered-accesses, dsmem.st-async-signals
// REQUIRES: sm_90+
// RUN: %launch %s --cluster 2 -D EARLY=0
// RUN: %launch %s --cluster 2 -D EARLY=1 --expect race

#include "gpusem.cuh"

extern "C" __global__ void test(unsigned *out) {
  __shared__ mbarrier received;
  __shared__ unsigned inbox;

  poison(&inbox);
  mbarrier_init(&received, 1);
  mbarrier_arrive_expect_tx(&received, sizeof inbox);
  cluster_sync();

  st_async(map_shared(&inbox, next_rank()), pattern(cluster_rank()),
           map_shared(&received, next_rank()));
  cluster_sync();
  unsigned seen = EARLY ? inbox : 0;
  mbarrier_wait_cluster(&received, 0);
  CHECK_EQ(EARLY ? seen : inbox, pattern(previous_rank()));
}
