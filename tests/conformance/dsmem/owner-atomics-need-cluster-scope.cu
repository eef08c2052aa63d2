// In a histogram spread over a cluster, updates of the CTA's own bins need cluster scope too.
//
// RULE: memory.scope-too-narrow, memory.atomicity, dsmem.mapa
// REQUIRES: sm_90+
// RUN: %launch %s --cluster 2 --block 8 -D OWN_SCOPE=cluster
// RUN: %launch %s --cluster 2 --block 8 -D OWN_SCOPE=cta --expect race

#include "gpusem.cuh"

extern "C" __global__ void test(unsigned *out) {
  __shared__ unsigned bins[2];
  unsigned bin = threadIdx.x % 4, owner = bin / 2;

  block_fill_pattern(bins, 2);
  cluster_sync();
  if (owner == cluster_rank())
    fetch_add<scope::OWN_SCOPE>(&bins[bin % 2], bin + 1);
  else
    fetch_add<scope::cluster>(map_generic(&bins[bin % 2], owner), bin + 1);
  cluster_sync();

  // Two threads of each CTA have hit each bin.
  if (owner == cluster_rank())
    CHECK_EQ(bins[bin % 2], pattern(bin % 2) + 4 * (bin + 1));
}
