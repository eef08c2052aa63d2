// An opening barrier with a relaxed arrive proves that the peers run, but only from its wait on.
//
// RULE: dsmem.peer-must-have-started, cluster.barrier-waits-for-live-threads
// REQUIRES: sm_90+
// RUN: %launch %s --cluster 2 -D WAIT_FIRST=1
// RUN: %launch %s --cluster 2 -D WAIT_FIRST=0 \
// RUN:   --expect undefined:dsmem.peer-must-have-started

#include "gpusem.cuh"

extern "C" __global__ void test(unsigned *out) {
  // Poisoned last, for the next run: before a relaxed arrive that would race with the store.
  __shared__ unsigned inbox;

  cluster_arrive_relaxed();
  if (WAIT_FIRST)
    cluster_wait();
  cluster_store(map_shared(&inbox, next_rank()), pattern(cluster_rank()));
  if (!WAIT_FIRST)
    cluster_wait();
  cluster_sync();
  CHECK_EQ(inbox, pattern(previous_rank()));
  store<scope::cta, order::relaxed>(&inbox, poison_word);
}
