// red.async may not target the CTA that issues it.
//
// RULE: dsmem.red-async-placement
// REQUIRES: sm_90+
// RUN: %launch %s --cluster 2 -D ISSUER=1
// RUN: %launch %s --cluster 2 -D ISSUER=0 --expect undefined:dsmem.red-async-placement

#include "gpusem.cuh"

extern "C" __global__ void test(unsigned *out) {
  __shared__ mbarrier summed;
  __shared__ unsigned sum;

  sum = pattern(0);
  mbarrier_init(&summed, 1);
  mbarrier_arrive_expect_tx(&summed, sizeof sum);
  cluster_sync();

  if (cluster_rank() == ISSUER)
    red_async_add(map_shared(&sum, 0), pattern(1), map_shared(&summed, 0));
  if (cluster_rank() == 0) {
    mbarrier_wait_cluster(&summed, 0);
    CHECK_EQ(sum, pattern(0) + pattern(1));
  }
  cluster_sync();
}
