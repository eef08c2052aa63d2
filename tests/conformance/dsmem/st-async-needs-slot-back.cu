// A sender may refill a slot with st.async only when the receiver, having read it, hands it back.
//
// RULE: dsmem.st-async-signals, mbarrier.remote-signal
// REQUIRES: sm_90+
// RUN: %launch %s --cluster 2 -D READ_FIRST=1
// RUN: %launch %s --cluster 2 -D READ_FIRST=0 --expect race

#include "gpusem.cuh"

extern "C" __global__ void test(unsigned *out) {
  __shared__ mbarrier full, empty;
  __shared__ unsigned slot;
  constexpr unsigned sender = 0, receiver = 1, rounds = 4;
  unsigned seen[rounds];

  poison(&slot);
  mbarrier_init(&full, 1);
  mbarrier_init(&empty, 1);
  cluster_sync();

  for (unsigned round = 0; round < rounds; round++) {
    if (cluster_rank() == sender) {
      st_async(map_shared(&slot, receiver), pattern(round), map_shared(&full, receiver));
      mbarrier_wait_cluster(&empty, round % 2);
    } else {
      mbarrier_arrive_expect_tx(&full, sizeof slot);
      mbarrier_wait_cluster(&full, round % 2);
      if (READ_FIRST)
        seen[round] = slot;
      mbarrier_arrive(map_shared(&empty, sender));
      if (!READ_FIRST)
        seen[round] = slot;
    }
  }
  cluster_sync();
  if (cluster_rank() == receiver)
    for (unsigned round = 0; round < rounds; round++)
      CHECK_EQ(seen[round], pattern(round));
}
