// Offsets from one mapped address reach all of a peer's dynamic shared memory, to its last word.
//
// RULE: dsmem.mapa, dsmem.getctarank
// REQUIRES: sm_90
// RUN: %launch %s --cluster 2 --block 8 --smem 232448 --arg u32:232448

#include "gpusem.cuh"

extern "C" __global__ void test(unsigned bytes) {
  extern __shared__ unsigned words[];
  // From the first word to the last, in steps that pass 48, 64 and 128 KiB.
  unsigned index = (bytes / 4 - 1) * threadIdx.x / (blockDim.x - 1);
  unsigned *remote = map_generic(words, next_rank()) + index;

  poison(&words[index]);
  cluster_sync();
  *remote = pattern(index, cluster_rank());
  cluster_sync();
  CHECK_EQ(words[index], pattern(index, previous_rank()));
  CHECK_EQ(owner_rank(remote), next_rank());
}
