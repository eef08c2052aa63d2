// A peer that signals twice before the owner waits needs two barriers, or the parity comes round.
// Reported in triton#10669.
//
// RULE: mbarrier.phase-must-be-observed, mbarrier.remote-signal
// REQUIRES: sm_90+
// RUN: %launch %s --cluster 2 -D BARRIERS=2
// RUN: %launch %s --cluster 2 -D BARRIERS=1 --expect undefined:mbarrier.phase-must-be-observed

#include "gpusem.cuh"

extern "C" __global__ void test(unsigned *out) {
  __shared__ mbarrier bars[BARRIERS];

  for (mbarrier &bar : bars)
    mbarrier_init(&bar, 1);
  cluster_sync();

  if (cluster_rank() == 1) {
    for (unsigned signal = 0; signal < 2; signal++) {
      out[signal] = pattern(signal);
      mbarrier_arrive(map_shared(&bars[signal % BARRIERS], 0));
    }
  }
  // This only makes the owner late, which in the field is a matter of timing.
  cluster_arrive_relaxed();
  cluster_wait();

  if (cluster_rank() == 0) {
    for (unsigned signal = 0; signal < 2; signal++) {
      mbarrier_wait_cluster(&bars[signal % BARRIERS], signal / BARRIERS);
      CHECK_EQ(out[signal], pattern(signal));
    }
  }
  cluster_sync();
}
