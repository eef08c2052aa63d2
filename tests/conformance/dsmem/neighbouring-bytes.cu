// CTAs can write different bytes of one remote word at the same time, but not the same byte.
//
// RULE: dsmem.mapa
// REQUIRES: sm_90+
// RUN: %launch %s --cluster 4
// RUN: %launch %s --cluster 5 --expect race

#include "gpusem.cuh"

extern "C" __global__ void test(unsigned *out) {
  __shared__ unsigned word;
  unsigned char *bytes = reinterpret_cast<unsigned char *>(map_generic(&word, 0));

  poison(&word);
  cluster_sync();
  bytes[cluster_rank() % 4] = 0x11 * (cluster_rank() + 1);
  cluster_sync();
  CHECK_EQ(word, cluster_rank() == 0 ? 0x44332211 : poison_word);
}
