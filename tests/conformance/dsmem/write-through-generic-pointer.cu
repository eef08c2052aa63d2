// A store through a mapped generic pointer lands in that one CTA, where ordinary loads find it.
//
// RULE: dsmem.mapa
// REQUIRES: sm_90+
// RUN: %launch %s --block 64 --cluster 4

#include "gpusem.cuh"

extern "C" __global__ void test(unsigned *out) {
  __shared__ unsigned words[64];
  constexpr unsigned writer = 1, target = 2;

  block_poison(words, 64);
  cluster_sync();
  if (cluster_rank() == writer)
    block_fill_pattern(map_generic(words, target), 64);
  cluster_sync();
  CHECK_EQ(words[threadIdx.x], cluster_rank() == target ? pattern(threadIdx.x) : poison_word);
}
