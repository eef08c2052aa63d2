// A flag in global memory proves that the CTA which set it has started, and no other.
//
// RULE: dsmem.peer-must-have-started, memory.release-acquire
// REQUIRES: sm_90+
// RUN: %launch %s --cluster 3 -D HEARD_FROM=1
// RUN: %launch %s --cluster 3 -D HEARD_FROM=2 --expect undefined:dsmem.peer-must-have-started

#include "gpusem.cuh"

extern "C" __global__ void test(unsigned *started) {
  __shared__ unsigned inbox;

  if (HEARD_FROM == 1)
    poison(&inbox); // otherwise this would add a race to the one mistake
  store<scope::cluster, order::release>(&started[cluster_rank()], 1);
  if (cluster_rank() == 0) {
    WAIT_UNTIL(load<scope::cluster, order::acquire>(&started[HEARD_FROM]) == 1);
    cluster_store(map_shared(&inbox, 1), pattern(0));
  }
  cluster_sync();
  if (cluster_rank() == 1)
    CHECK_EQ(inbox, pattern(0));
}
