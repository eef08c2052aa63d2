// A grid must hold a whole number of clusters along each axis, as the CUDA guide requires.
//
// RULE: cluster.launch-shape-checked
// REQUIRES: sm_90+
// RUN: %launch %s --grid 4,4 --cluster 2,2
// Twelve CTAs would make three clusters, but three rows do not split into pairs.
// RUN: %launch %s --grid 4,3 --cluster 2,2 --expect failure 2>&1 | FileCheck %s
// CHECK: gpusem: failure (CUDA_ERROR_INVALID_{{CLUSTER_SIZE|VALUE}})

#include "gpusem.cuh"

extern "C" __global__ void test(unsigned *out) {
  unsigned *members = out + blockIdx.y / 2 * gridDim.x + blockIdx.x / 2;

  fetch_add<scope::cluster>(members, 1);
  cluster_sync();
  CHECK_EQ(*members, 4);
}
