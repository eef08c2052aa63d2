// The CTAs of a cluster run at the same time, so they can poll for each other even in a grid that
// is too large to be resident.
//
// RULE: cluster.ranks, memory.release-through-rmw
// Hopper holds one such CTA on each of at most 144 multiprocessors.
// REQUIRES: sm_90
// RUN: %launch %s --grid 152 --cluster 4 --smem 120000

#include "gpusem.cuh"

extern "C" __global__ void test(unsigned *out) {
  unsigned first = blockIdx.x / cluster_size() * cluster_size();
  unsigned *words = out + first, *present = out + gridDim.x + first;

  words[cluster_rank()] = pattern(cluster_rank(), first);
  fetch_add<scope::cluster, order::release>(present, 1);
  WAIT_UNTIL(load<scope::cluster, order::acquire>(present) == cluster_size());
  for (unsigned rank = 0; rank < cluster_size(); rank++)
    CHECK_EQ(words[rank], pattern(rank, first));
}
