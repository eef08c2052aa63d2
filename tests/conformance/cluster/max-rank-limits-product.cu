// .maxclusterrank limits the number of CTAs in a cluster, and not each of its extents.
//
// RULE: cluster.launch-shape-checked
// REQUIRES: sm_90+
// RUN: %launch %s --cluster 2,2 -D SIZE=4
// RUN: %launch %s --cluster 3 -D SIZE=3
// RUN: %launch %s --cluster 2,3 -D SIZE=6 --expect failure 2>&1 | FileCheck %s
// The PTX ISA does not say which error it is.
// CHECK: gpusem: failure (CUDA_ERROR_INVALID_{{CLUSTER_SIZE|VALUE}})

#include "gpusem.cuh"

extern "C" __global__ void __launch_bounds__(32, 1, 4) test(unsigned *out) {
  CHECK_EQ(cluster_size(), SIZE);
}
