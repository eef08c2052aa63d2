// CTAs of a 2-D or 3-D cluster that look up each other's ranks can push a halo along every axis.
//
// RULE: dsmem.mapa, cluster.ranks
// REQUIRES: sm_90+
// RUN: %launch %s --cluster 3,2
// RUN: %launch %s --cluster 2,2,2
// RUN: %launch %s --cluster 1,2,3

#include "gpusem.cuh"

// The grid is one cluster, and wraps round at its edges.
__device__ unsigned cell(unsigned dx, unsigned dy, unsigned dz) {
  unsigned x = (blockIdx.x + dx) % gridDim.x, y = (blockIdx.y + dy) % gridDim.y;
  return x + gridDim.x * (y + gridDim.y * ((blockIdx.z + dz) % gridDim.z));
}

extern "C" __global__ void test(unsigned *out) {
  __shared__ unsigned rank_of[8], halo[3];
  unsigned self = cell(0, 0, 0);
  unsigned ahead[] = {cell(1, 0, 0), cell(0, 1, 0), cell(0, 0, 1)};
  unsigned behind[] = {cell(gridDim.x - 1, 0, 0), cell(0, gridDim.y - 1, 0),
                       cell(0, 0, gridDim.z - 1)};

  poison(halo, 3);
  cluster_sync();
  // The PTX ISA does not say how a rank follows from coordinates, so each CTA tells the others.
  for (unsigned rank = 0; rank < cluster_size(); rank++)
    cluster_store(map_shared(&rank_of[self], rank), cluster_rank());
  cluster_sync();

  for (unsigned axis = 0; axis < 3; axis++)
    cluster_store(map_shared(&halo[axis], rank_of[ahead[axis]]), pattern(self, axis));
  cluster_sync();
  for (unsigned axis = 0; axis < 3; axis++)
    CHECK_EQ(halo[axis], pattern(behind[axis], axis));
}
