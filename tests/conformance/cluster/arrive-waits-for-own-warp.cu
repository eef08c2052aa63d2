// A cluster arrive lets its thread run ahead of other warps, but not of its own warp's lanes.
//
// RULE: cluster.barrier-waits-for-live-threads
// REQUIRES: sm_90+
// RUN: %launch %s --cluster 2 --block 64 -D LATECOMER=63
// RUN: %launch %s --cluster 2 --block 64 -D LATECOMER=31 --expect deadlock 2>&1 | FileCheck %s

#include "gpusem.cuh"

extern "C" __global__ void test(unsigned *out) {
  if (cluster_rank() == 0 && threadIdx.x == LATECOMER) {
    // CHECK: arrive-waits-for-own-warp.cu:[[@LINE+1]]: deadlock: CTA (0,0,0) thread (31,0,0)
    WAIT_UNTIL(load<scope::cta, order::relaxed>(out) == pattern(0));
  }
  cluster_arrive();
  if (cluster_rank() == 0 && threadIdx.x == 0)
    store<scope::cta, order::relaxed>(out, pattern(0));
  cluster_wait();
}
