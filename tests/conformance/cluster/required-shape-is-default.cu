// A launch that gives no cluster shape takes the kernel's, and one that gives the same number of
// CTAs along other axes is refused.
//
// RULE: cluster.launch-shape-checked, cluster.ranks
// REQUIRES: sm_90+
// RUN: %launch %s --grid 6,6
// RUN: %launch %s --grid 6,6 --cluster 2,3
// RUN: %launch %s --grid 6,6 --cluster 3,2 --expect failure 2>&1 | FileCheck %s
// The PTX ISA does not say which error it is.
// CHECK: gpusem: failure (CUDA_ERROR_INVALID_{{CLUSTER_SIZE|VALUE}})

#include "gpusem.cuh"

extern "C" __global__ void __cluster_dims__(2, 3, 1) test(unsigned *out) {
  unsigned width, height;
  asm("mov.u32 %0, %%cluster_nctaid.x;" : "=r"(width));
  asm("mov.u32 %0, %%cluster_nctaid.y;" : "=r"(height));
  CHECK_EQ(width, 2);
  CHECK_EQ(height, 3);
  CHECK_EQ(cluster_size(), 6);
}
