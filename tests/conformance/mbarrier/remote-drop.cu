// A peer can withdraw from another CTA's barrier for good, with a count.
//
// RULE: mbarrier.remote-signal, mbarrier.drop-is-permanent
// REQUIRES: sm_90+
// RUN: %launch %s --cluster 4

#include "gpusem.cuh"

extern "C" __global__ void test(unsigned *out) {
  __shared__ mbarrier bar;
  constexpr unsigned share = 3;

  mbarrier_init(&bar, share * cluster_size());
  cluster_sync();

  if (cluster_rank() != 0) {
    mbarrier_arrive_drop(map_shared(&bar, 0), share);
  } else {
    for (unsigned phase = 0; phase < 3; phase++) {
      mbarrier_arrive<scope::cluster>(&bar, share - 1);
      CHECK_TRUE(!mbarrier_test_wait<scope::cluster>(&bar, phase % 2));
      mbarrier_arrive<scope::cluster>(&bar);
      mbarrier_wait_cluster(&bar, phase % 2);
    }
  }
  cluster_sync();
}
