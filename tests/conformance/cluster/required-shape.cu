// A kernel that fixes its cluster shape can't be launched with another.
//
// RULE: cluster.launch-shape-checked
// REQUIRES: sm_90+
// RUN: %launch %s --grid 4 --cluster 2
// RUN: %launch %s --grid 4 --cluster 4 --expect failure 2>&1 | FileCheck %s
// The PTX ISA does not say which error it is.
// CHECK: gpusem: failure (CUDA_ERROR_INVALID_{{CLUSTER_SIZE|VALUE}})

#include "gpusem.cuh"

extern "C" __global__ void __cluster_dims__(2, 1, 1) test(unsigned *out) {
  CHECK_EQ(cluster_size(), 2);
}
