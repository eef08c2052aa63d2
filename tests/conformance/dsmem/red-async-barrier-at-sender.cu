// A sender can't track its red.async on a barrier of its own: the barrier must lie with the data.
//
// RULE: dsmem.red-async-placement
// REQUIRES: sm_90+
// RUN: %launch %s --cluster 2 -D WAITER=1
// RUN: %launch %s --cluster 2 -D WAITER=0 --expect undefined:dsmem.red-async-placement \
// RUN:   %if model %{ 2>&1 | FileCheck %s %}

#include "gpusem.cuh"

extern "C" __global__ void test(unsigned *out) {
  __shared__ mbarrier applied;
  __shared__ unsigned bits;

  bits = pattern(cluster_rank());
  mbarrier_init(&applied, 1);
  cluster_sync();

  if (cluster_rank() == 0) {
    // CHECK: red-async-barrier-at-sender.cu:[[@LINE+1]]: undefined
    red_async_xor(map_shared(&bits, 1), pattern(2), map_shared(&applied, WAITER));
  }
  if (cluster_rank() == WAITER) {
    mbarrier_arrive_expect_tx(&applied, sizeof bits);
    mbarrier_wait_cluster(&applied, 0);
  }
  cluster_sync();
  CHECK_EQ(bits, cluster_rank() == 1 ? pattern(1) ^ pattern(2) : pattern(0));
}
