// A closing cluster barrier does not cover an st.async, so its target must await it before exiting.
//
// RULE: dsmem.peer-must-not-have-exited, cluster.barrier-unordered-accesses
// REQUIRES: sm_90+
// RUN: %launch %s --cluster 2 -D DRAIN=1
// RUN: %launch %s --cluster 2 -D DRAIN=0 --expect undefined:dsmem.peer-must-not-have-exited

#include "gpusem.cuh"

extern "C" __global__ void test(unsigned *out) {
  __shared__ mbarrier received;
  __shared__ unsigned inbox;

  poison(&inbox);
  mbarrier_init(&received, 1);
  mbarrier_arrive_expect_tx(&received, sizeof inbox);
  cluster_sync();

  if (cluster_rank() == 0) {
    st_async(map_shared(&inbox, 1), pattern(0), map_shared(&received, 1));
  } else if (DRAIN) {
    mbarrier_wait_cluster(&received, 0);
    CHECK_EQ(inbox, pattern(0));
  }
  cluster_sync();
}
