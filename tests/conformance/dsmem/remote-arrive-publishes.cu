// A remote arrival publishes the sender's remote stores only to a wait that has cluster scope.
//
// RULE: mbarrier.remote-signal, memory.scope-too-narrow
// REQUIRES: sm_90+
// RUN: %launch %s --cluster 2 --block 32 -D WAIT=mbarrier_wait_cluster
// RUN: %launch %s --cluster 2 --block 32 -D WAIT=mbarrier_wait --expect race

#include "gpusem.cuh"

extern "C" __global__ void test(unsigned *out) {
  __shared__ mbarrier written;
  __shared__ unsigned inbox[32];

  block_poison(inbox, 32);
  if (threadIdx.x == 0)
    mbarrier_init(&written, blockDim.x);
  cluster_sync();

  cluster_store(map_shared(&inbox[threadIdx.x], next_rank()), pattern(threadIdx.x, cluster_rank()));
  mbarrier_arrive(map_shared(&written, next_rank()));
  WAIT(&written, 0);
  unsigned slot = 31 - threadIdx.x;
  CHECK_EQ(inbox[slot], pattern(slot, previous_rank()));
  cluster_sync();
}
