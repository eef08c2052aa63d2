// cvta turns a peer's .shared::cluster address into a generic one and back, keeping its rank.
//
// RULE: dsmem.mapa, dsmem.getctarank
// REQUIRES: sm_90+
// RUN: %launch %s --cluster 4

#include "gpusem.cuh"

extern "C" __global__ void test(unsigned *out) {
  __shared__ unsigned words[2];
  unsigned peer = next_rank(), *generic;
  unsigned long long windowed;

  fill_pattern(words, 2, cluster_rank());
  cluster_sync();

  asm("cvta.shared::cluster.u64 %0, %1;"
      : "=l"(generic)
      : "l"(static_cast<unsigned long long>(map_shared(&words[0], peer).address)));
  CHECK_EQ(owner_rank(generic), peer);
  CHECK_EQ(*generic, pattern(0, peer));

  asm("cvta.to.shared::cluster.u64 %0, %1;" : "=l"(windowed) : "l"(map_generic(&words[1], peer)));
  cluster_ptr<unsigned> narrowed = {static_cast<unsigned>(windowed)};
  CHECK_EQ(owner_rank(narrowed), peer);
  CHECK_EQ(cluster_load(narrowed), pattern(1, peer));
  cluster_sync();
}
