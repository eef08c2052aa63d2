// st.async credits bytes and makes no arrival, so a barrier that counts its senders stays open.
//
// RULE: dsmem.st-async-signals, mbarrier.phase-needs-zero-pending
// REQUIRES: sm_90+
// RUN: %launch %s --cluster 3 -D ARRIVALS=1
// RUN: %launch %s --cluster 3 -D ARRIVALS=3 --expect deadlock 2>&1 | FileCheck %s

#include "gpusem.cuh"

extern "C" __global__ void test(unsigned *out) {
  __shared__ mbarrier received;
  __shared__ unsigned inbox[2];
  unsigned self = cluster_rank();

  poison(inbox, 2);
  mbarrier_init(&received, ARRIVALS);
  cluster_sync();

  if (self == 2) {
    mbarrier_arrive_expect_tx(&received, sizeof inbox);
    // CHECK: st-async-is-no-arrival.cu:[[@LINE+1]]: deadlock: CTA (2,0,0) thread (0,0,0)
    mbarrier_wait_cluster(&received, 0);
    CHECK_EQ(inbox[0], pattern(0));
    CHECK_EQ(inbox[1], pattern(1));
  } else {
    st_async(map_shared(&inbox[self], 2), pattern(self), map_shared(&received, 2));
  }
  cluster_sync();
}
