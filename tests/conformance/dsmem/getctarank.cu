// getctarank recovers the rank given to mapa, even from an address that was mapped twice.
//
// RULE: dsmem.getctarank
// REQUIRES: sm_90+
// RUN: %launch %s --cluster 8

#include "gpusem.cuh"

extern "C" __global__ void test(unsigned *out) {
  __shared__ unsigned words[100];

  cluster_sync();
  CHECK_EQ(owner_rank(words), cluster_rank());
  for (unsigned rank = 0; rank < cluster_size(); rank++) {
    CHECK_EQ(owner_rank(map_shared(&words[99], rank)), rank);
    CHECK_EQ(owner_rank(map_generic(words, rank) + 99), rank);
    CHECK_EQ(owner_rank(map_generic(map_generic(words, next_rank()), rank)), rank);
  }
  cluster_sync();
}
