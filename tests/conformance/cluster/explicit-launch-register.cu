// %is_explicit_cluster tells a launch that gave a cluster shape, even of one CTA, from one that
// did not.
//
// RULE: cluster.ranks
// REQUIRES: sm_90+
// RUN: %launch %s --grid 2 -D EXPLICIT=0
// RUN: %launch %s --grid 2 --cluster 2 -D EXPLICIT=1
// RUN: %launch %s --grid 2 --cluster 1 -D EXPLICIT=1

#include "gpusem.cuh"

extern "C" __global__ void test(unsigned *out) {
  unsigned is_explicit;
  asm("{ .reg .pred p; mov.pred p, %%is_explicit_cluster; selp.u32 %0, 1, 0, p; }"
      : "=r"(is_explicit));
  CHECK_EQ(is_explicit, EXPLICIT);
}
