// In a gather, the share that the owner writes with an ordinary store credits no bytes.
//
// RULE: dsmem.st-async-signals, mbarrier.phase-needs-zero-tx
// REQUIRES: sm_90+
// RUN: %launch %s --cluster 4 -D SHARES=3
// RUN: %launch %s --cluster 4 -D SHARES=4 --expect deadlock 2>&1 | FileCheck %s

#include "gpusem.cuh"

extern "C" __global__ void test(unsigned *out) {
  __shared__ mbarrier gathered;
  __shared__ unsigned shares[4];
  unsigned self = cluster_rank();

  poison(shares, 4);
  mbarrier_init(&gathered, 1);
  cluster_sync();

  if (self == 0) {
    mbarrier_arrive_expect_tx(&gathered, SHARES * sizeof shares[0]);
    cluster_store(map_shared(&shares[0], 0), pattern(0));
    // CHECK: own-share-credits-nothing.cu:[[@LINE+1]]: deadlock: CTA (0,0,0) thread (0,0,0)
    mbarrier_wait_cluster(&gathered, 0);
    for (unsigned rank = 0; rank < 4; rank++)
      CHECK_EQ(shares[rank], pattern(rank));
  } else {
    st_async(map_shared(&shares[self], 0), pattern(self), map_shared(&gathered, 0));
  }
  cluster_sync();
}
