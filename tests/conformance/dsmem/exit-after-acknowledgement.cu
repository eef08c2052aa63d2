// With no closing barrier, a CTA may exit once its readers have signalled, if they read first.
//
// RULE: dsmem.peer-must-not-have-exited, mbarrier.remote-signal
// REQUIRES: sm_90+
// RUN: %launch %s --cluster 3 -D READ_FIRST=1
// RUN: %launch %s --cluster 3 -D READ_FIRST=0 --expect undefined:dsmem.peer-must-not-have-exited

#include "gpusem.cuh"

extern "C" __global__ void test(unsigned *out) {
  __shared__ mbarrier taken;
  __shared__ unsigned word;

  word = pattern(cluster_rank());
  mbarrier_init(&taken, cluster_size() - 1);
  cluster_sync();

  if (cluster_rank() == 0) {
    mbarrier_wait_cluster(&taken, 0);
    return;
  }
  if (!READ_FIRST)
    mbarrier_arrive(map_shared(&taken, 0));
  __nanosleep(200000); // so that an owner which is free to exit has done so
  CHECK_EQ(cluster_load(map_shared(&word, 0)), pattern(0));
  if (READ_FIRST)
    mbarrier_arrive(map_shared(&taken, 0));
}
