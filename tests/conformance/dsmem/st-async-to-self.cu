// st.async may target the CTA that issues it, but not in a cluster of one.
//
// RULE: dsmem.st-async-placement, dsmem.st-async-signals
// REQUIRES: sm_90+
// RUN: %launch %s --cluster 2
// RUN: %launch %s --cluster 1 --expect undefined:dsmem.st-async-placement \
// RUN:   %if model %{ 2>&1 | FileCheck %s %}

#include "gpusem.cuh"

extern "C" __global__ void test(unsigned *out) {
  __shared__ mbarrier received;
  __shared__ unsigned inbox;
  unsigned self = cluster_rank();

  poison(&inbox);
  mbarrier_init(&received, 1);
  mbarrier_arrive_expect_tx(&received, sizeof inbox);
  cluster_sync();

  // CHECK: st-async-to-self.cu:[[@LINE+1]]: undefined
  st_async(map_shared(&inbox, self), pattern(self), map_shared(&received, self));
  mbarrier_wait_cluster(&received, 0);
  CHECK_EQ(inbox, pattern(self));
}
