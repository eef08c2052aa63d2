// A consumer's last release of a slot is a remote arrival, so the producer may not exit before it.
// Reported as sglang#32954.
//
// RULE: dsmem.peer-must-not-have-exited, mbarrier.remote-signal
// REQUIRES: sm_90+
// RUN: %launch %s --cluster 2 -D CLOSING_BARRIER=1
// RUN: %launch %s --cluster 2 -D CLOSING_BARRIER=0 \
// RUN:   --expect undefined:dsmem.peer-must-not-have-exited

#include "gpusem.cuh"

extern "C" __global__ void test(unsigned *out) {
  __shared__ mbarrier full, empty;
  __shared__ unsigned slot;
  constexpr unsigned producer = 0, consumer = 1;

  poison(&slot);
  mbarrier_init(&full, 1);
  mbarrier_init(&empty, 1);
  cluster_sync();

  for (unsigned round = 0; round < 3; round++) {
    if (cluster_rank() == producer) {
      if (round > 0)
        mbarrier_wait_cluster(&empty, (round - 1) % 2);
      cluster_store(map_shared(&slot, consumer), pattern(round));
      mbarrier_arrive(map_shared(&full, consumer));
    } else {
      mbarrier_wait_cluster(&full, round % 2);
      CHECK_EQ(slot, pattern(round));
      __nanosleep(200000); // so that a producer which is free to exit has done so
      mbarrier_arrive(map_shared(&empty, producer));
    }
  }
  if (CLOSING_BARRIER)
    cluster_sync();
}
