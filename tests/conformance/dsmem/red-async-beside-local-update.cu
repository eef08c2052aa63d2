// The owner can update a word while a peer's red.async does, with an atomic and not otherwise.
//
// RULE: dsmem.red-async-signals, memory.atomicity
// REQUIRES: sm_90+
// RUN: %launch %s --cluster 2 -D ATOMIC=1
// RUN: %launch %s --cluster 2 -D ATOMIC=0 --expect race

#include "gpusem.cuh"

extern "C" __global__ void test(unsigned *out) {
  __shared__ mbarrier summed;
  __shared__ unsigned sum;
  constexpr unsigned terms = 16;

  sum = pattern(0);
  mbarrier_init(&summed, 1);
  mbarrier_arrive_expect_tx(&summed, terms * sizeof sum);
  cluster_sync();

  for (unsigned i = 0; i < terms; i++) {
    red_async_add(map_shared(&sum, next_rank()), pattern(1), map_shared(&summed, next_rank()));
    if (ATOMIC)
      fetch_add<scope::cluster>(&sum, pattern(2));
    else
      sum += pattern(2);
  }
  mbarrier_wait_cluster(&summed, 0);
  cluster_sync();
  CHECK_EQ(sum, pattern(0) + terms * (pattern(1) + pattern(2)));
}
