// Senders can announce their own st.async bytes on each receiver's barrier, phase after phase.
//
// RULE: dsmem.st-async-signals, mbarrier.remote-signal, mbarrier.phase-rearms
// REQUIRES: sm_90+
// RUN: %launch %s --cluster 4

#include "gpusem.cuh"

extern "C" __global__ void test(unsigned *out) {
  __shared__ mbarrier received;
  __shared__ unsigned inbox[4];
  unsigned self = cluster_rank();

  poison(inbox, 4);
  mbarrier_init(&received, cluster_size() - 1);
  cluster_sync();

  for (unsigned round = 0; round < 4; round++) {
    for (unsigned peer = 0; peer < cluster_size(); peer++) {
      if (peer == self)
        continue;
      cluster_ptr<mbarrier> bar = map_shared(&received, peer);
      mbarrier_arrive_expect_tx(bar, sizeof(unsigned));
      st_async(map_shared(&inbox[self], peer), pattern(4 * self + peer, round), bar);
    }
    mbarrier_wait_cluster(&received, round % 2);
    for (unsigned peer = 0; peer < cluster_size(); peer++)
      CHECK_EQ(inbox[peer], peer == self ? poison_word : pattern(4 * peer + self, round));
    cluster_sync();
  }
}
