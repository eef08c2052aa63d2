// A CTA may not write to a peer until it knows, here from a cluster barrier, that the peer runs.
//
// RULE: dsmem.peer-must-have-started
// REQUIRES: sm_90+
// RUN: %launch %s --cluster 2 -D OPENING_BARRIER=1
// RUN: %launch %s --cluster 2 -D OPENING_BARRIER=0 --expect undefined:dsmem.peer-must-have-started

#include "gpusem.cuh"

extern "C" __global__ void test(unsigned *out) {
  __shared__ unsigned inbox;

  if (OPENING_BARRIER) {
    poison(&inbox); // with no barrier, this would add a race to the one mistake
    cluster_sync();
  }
  if (cluster_rank() == 0)
    cluster_store(map_shared(&inbox, 1), pattern(0));
  cluster_sync();
  if (cluster_rank() == 1)
    CHECK_EQ(inbox, pattern(0));
}
