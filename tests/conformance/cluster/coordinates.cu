// Clusters tile the grid, so a CTA's index follows from its cluster's and its place in that.
//
// RULE: cluster.ranks
// REQUIRES: sm_90+
// RUN: %launch %s --grid 12 --cluster 4 -D X=4 -D Y=1 -D Z=1
// RUN: %launch %s --grid 4,6 --cluster 2,3 -D X=2 -D Y=3 -D Z=1
// RUN: %launch %s --grid 3,2,8 --cluster 1,2,4 -D X=1 -D Y=2 -D Z=4

#include "gpusem.cuh"

#define CHECK_AXIS(axis, extent)                                                                   \
  do {                                                                                             \
    unsigned cluster, clusters, place, places;                                                     \
    asm("mov.u32 %0, %%clusterid." #axis ";" : "=r"(cluster));                                     \
    asm("mov.u32 %0, %%nclusterid." #axis ";" : "=r"(clusters));                                   \
    asm("mov.u32 %0, %%cluster_ctaid." #axis ";" : "=r"(place));                                   \
    asm("mov.u32 %0, %%cluster_nctaid." #axis ";" : "=r"(places));                                 \
    CHECK_EQ(places, extent);                                                                      \
    CHECK_EQ(clusters, gridDim.axis / extent);                                                     \
    CHECK_EQ(cluster, blockIdx.axis / extent);                                                     \
    CHECK_EQ(place, blockIdx.axis % extent);                                                       \
  } while (false)

extern "C" __global__ void test(unsigned *out) {
  CHECK_AXIS(x, X);
  CHECK_AXIS(y, Y);
  CHECK_AXIS(z, Z);
}
