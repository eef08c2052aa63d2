// Once the bytes of a peer's st.async have ended the phase, the waiter can read them.
//
// RULE: dsmem.st-async-signals
// REQUIRES: sm_90+
// RUN: %launch %s --block 64 --cluster 2
// RUN: %launch %s --block 64 --cluster 4

#include "gpusem.cuh"

extern "C" __global__ void test(unsigned *out) {
  __shared__ mbarrier received;
  __shared__ unsigned inbox[64];

  block_poison(inbox, 64);
  if (threadIdx.x == 0) {
    mbarrier_init(&received, 1);
    mbarrier_arrive_expect_tx(&received, sizeof inbox);
  }
  cluster_sync();

  st_async(map_shared(&inbox[threadIdx.x], next_rank()), pattern(threadIdx.x, cluster_rank()),
           map_shared(&received, next_rank()));
  mbarrier_wait_cluster(&received, 0);
  unsigned slot = 63 - threadIdx.x;
  CHECK_EQ(inbox[slot], pattern(slot, previous_rank()));
  cluster_sync();
}
