// A peer's expect_tx and complete_tx move the owner's tx-count, and leave its own barrier alone.
//
// RULE: mbarrier.remote-signal, mbarrier.expect-tx-adds, mbarrier.complete-tx-subtracts
// REQUIRES: sm_90+
// RUN: %launch %s --cluster 2

#include "gpusem.cuh"

extern "C" __global__ void test(unsigned *out) {
  __shared__ mbarrier bar;
  bool owner = cluster_rank() == 0;
  cluster_ptr<mbarrier> remote = map_shared(&bar, 0);

  mbarrier_init(&bar, 1);
  cluster_sync();
  if (!owner)
    mbarrier_expect_tx(remote, 72);
  cluster_sync();

  mbarrier_arrive<scope::cluster>(&bar);
  CHECK_EQ(mbarrier_test_wait<scope::cluster>(&bar, 0), !owner);
  cluster_sync();

  if (owner)
    mbarrier_wait_cluster(&bar, 0);
  else
    mbarrier_complete_tx(remote, 72);
  cluster_sync();
}
