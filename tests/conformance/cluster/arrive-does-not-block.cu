// A CTA runs on after its cluster arrive, and stops only at the wait, until its peer has arrived.
//
// RULE: cluster.barrier-waits-for-live-threads
// REQUIRES: sm_90+
// RUN: %launch %s --cluster 2 -D SIGNAL_BEFORE_WAIT=1
// RUN: %launch %s --cluster 2 -D SIGNAL_BEFORE_WAIT=0 --expect deadlock 2>&1 | FileCheck %s

#include "gpusem.cuh"

extern "C" __global__ void test(unsigned *out) {
  if (cluster_rank() == 0) {
    cluster_arrive();
    if (SIGNAL_BEFORE_WAIT)
      store<scope::cluster, order::relaxed>(out, pattern(0));
    cluster_wait();
    if (!SIGNAL_BEFORE_WAIT)
      store<scope::cluster, order::relaxed>(out, pattern(0));
  } else {
    // CHECK: arrive-does-not-block.cu:[[@LINE+1]]: deadlock: CTA (1,0,0) thread (0,0,0)
    WAIT_UNTIL(load<scope::cluster, order::relaxed>(out) == pattern(0));
    cluster_sync();
  }
}
