// Local and remote cluster-scope atomics on one shared word lose no update.
//
// RULE: dsmem.mapa, memory.atomicity
// REQUIRES: sm_90+
// RUN: %launch %s --cluster 4 --block 48

#include "gpusem.cuh"

extern "C" __global__ void test(unsigned *out) {
  __shared__ unsigned counter;
  unsigned threads = cluster_size() * blockDim.x;
  unsigned *dispenser = map_generic(&counter, 1);

  if (threadIdx.x == 0)
    counter = pattern(cluster_rank());
  cluster_sync();

  unsigned ticket = fetch_add<scope::cluster>(dispenser, 1) - pattern(1);
  CHECK_TRUE(ticket < threads);
  CHECK_EQ(fetch_add<scope::cluster>(&out[ticket], 1), 0);
  cluster_sync();
  CHECK_EQ(counter, pattern(cluster_rank()) + (cluster_rank() == 1 ? threads : 0));
}
