// The barrier of an st.async must lie in the CTA that gets the data.
//
// RULE: dsmem.st-async-placement
// REQUIRES: sm_90+
// RUN: %launch %s --cluster 3 -D BARRIER_RANK=1
// RUN: %launch %s --cluster 3 -D BARRIER_RANK=2 --expect undefined:dsmem.st-async-placement

#include "gpusem.cuh"

extern "C" __global__ void test(unsigned *out) {
  __shared__ mbarrier received;
  __shared__ unsigned inbox;

  poison(&inbox);
  mbarrier_init(&received, 1);
  mbarrier_arrive_expect_tx(&received, sizeof inbox);
  cluster_sync();

  if (cluster_rank() == 0)
    st_async(map_shared(&inbox, 1), pattern(0), map_shared(&received, BARRIER_RANK));
  if (cluster_rank() == BARRIER_RANK)
    mbarrier_wait_cluster(&received, 0);
  cluster_sync();
  CHECK_EQ(inbox, cluster_rank() == 1 ? pattern(0) : poison_word);
}
