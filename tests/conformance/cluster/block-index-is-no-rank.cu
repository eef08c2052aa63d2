// blockIdx.x modulo the cluster's size tells its CTAs apart only when the cluster has one row.
//
// RULE: cluster.ranks
// REQUIRES: sm_90+
// RUN: %launch %s --cluster 4
// RUN: %launch %s --cluster 2,2 --expect failure 2>&1 | FileCheck %s

#include "gpusem.cuh"

extern "C" __global__ void test(unsigned *slices_done) {
  atomicOr(slices_done, 1u << blockIdx.x % cluster_size());
  cluster_sync();
  if (blockIdx.x == 0 && blockIdx.y == 0) {
    // CHECK: block-index-is-no-rank.cu:[[@LINE+2]]: failure: CTA (0,0,0) thread (0,0,0)
    // CHECK-SAME: expected 15 (0xf), actual 3 (0x3)
    CHECK_EQ(*slices_done, 0xf);
  }
}
