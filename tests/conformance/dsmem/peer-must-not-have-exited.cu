// A CTA must outlive its peers' accesses to its shared memory, as a closing barrier ensures.
//
// RULE: dsmem.peer-must-not-have-exited
// REQUIRES: sm_90+
// RUN: %launch %s --cluster 2 -D LAST_BARRIER=1
// RUN: %launch %s --cluster 2 -D LAST_BARRIER=0 --expect undefined:dsmem.peer-must-not-have-exited

#include "gpusem.cuh"

extern "C" __global__ void test(unsigned *out) {
  __shared__ unsigned word;

  word = pattern(cluster_rank());
  cluster_sync();
  if (cluster_rank() == 0) {
    __nanosleep(500000); // so that a peer which is free to exit has done so
    CHECK_EQ(cluster_load(map_shared(&word, 1)), pattern(1));
  }
  if (LAST_BARRIER)
    cluster_sync();
}
