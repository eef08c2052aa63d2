// An unmapped shared address that is used as .shared::cluster means the caller's own CTA.
//
// RULE: dsmem.own-window
// REQUIRES: sm_90+
// RUN: %launch %s --cluster 4

#include "gpusem.cuh"

extern "C" __global__ void test(unsigned *out) {
  __shared__ unsigned word;
  cluster_ptr<unsigned> unmapped = {shared_address(&word)};

  poison(&word);
  cluster_sync();
  cluster_store(unmapped, pattern(cluster_rank()));
  cluster_sync();

  CHECK_EQ(word, pattern(cluster_rank()));
  CHECK_EQ(cluster_load(unmapped), pattern(cluster_rank()));
  CHECK_EQ(owner_rank(unmapped), cluster_rank());
}
