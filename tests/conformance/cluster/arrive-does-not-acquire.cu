// A peer's write is visible after the cluster wait, and not yet after the arrive, even when the
// reader is known to be the last to arrive.
//
// RULE: cluster.barrier-unordered-accesses, cluster.barrier-publishes
// REQUIRES: sm_90+
// RUN: %launch %s --cluster 2 -D EARLY=0
// RUN: %launch %s --cluster 2 -D EARLY=1 --expect race

#include "gpusem.cuh"

extern "C" __global__ void test(unsigned *out) {
  unsigned *message = out, *arrived = out + 1;

  if (cluster_rank() == 0) {
    *message = pattern(0);
    cluster_arrive();
    store<scope::cluster, order::relaxed>(arrived, 1);
    cluster_wait();
  } else {
    WAIT_UNTIL(load<scope::cluster, order::relaxed>(arrived) == 1);
    cluster_arrive();
    unsigned seen = EARLY ? *message : 0;
    cluster_wait();
    CHECK_EQ(EARLY ? seen : *message, pattern(0));
  }
}
