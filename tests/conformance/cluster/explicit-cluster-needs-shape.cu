// A kernel marked .explicitcluster can't be launched without a cluster shape.
//
// RULE: cluster.launch-shape-checked
// REQUIRES: sm_90+
// RUN: %launch %s --grid 6 --cluster 3
// RUN: %launch %s --grid 6 --expect failure 2>&1 | FileCheck %s
// The PTX ISA does not say which error it is.
// CHECK: gpusem: failure (CUDA_ERROR_INVALID_{{CLUSTER_SIZE|VALUE}})

#include "gpusem.cuh"

extern "C" __global__ void __cluster_dims__() test(unsigned *out) {
  CHECK_EQ(cluster_size(), 3);
}
