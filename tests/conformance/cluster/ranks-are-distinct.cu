// The CTAs of each cluster hold every rank below its size once, whatever the cluster's shape.
//
// RULE: cluster.ranks
// REQUIRES: sm_90+
// RUN: %launch %s --cluster 1 -D SIZE=1
// RUN: %launch %s --cluster 3 -D SIZE=3
// RUN: %launch %s --cluster 8 -D SIZE=8
// RUN: %launch %s --cluster 2,3 -D SIZE=6
// RUN: %launch %s --cluster 2,2,2 -D SIZE=8

#include "gpusem.cuh"

extern "C" __global__ void test(unsigned *out) {
  CHECK_EQ(cluster_size(), SIZE);
  CHECK_TRUE(cluster_rank() < SIZE);

  // A repeated rank would carry into another bit.
  fetch_add<scope::cluster>(out, 1u << cluster_rank());
  cluster_sync();
  CHECK_EQ(*out, (1u << SIZE) - 1);
}
