// A store to a peer's flag changes that copy alone, so a broadcast must go to each polling rank.
//
// RULE: dsmem.mapa, memory.release-acquire
// REQUIRES: sm_90+
// RUN: %launch %s --cluster 4 -D LAST_TOLD=3
// RUN: %launch %s --cluster 4 -D LAST_TOLD=2 --expect deadlock 2>&1 | FileCheck %s

#include "gpusem.cuh"

extern "C" __global__ void test(unsigned *out) {
  __shared__ unsigned flag, message;

  flag = 0;
  poison(&message);
  cluster_sync();

  if (cluster_rank() == 0) {
    message = pattern(0);
    fence<scope::cluster>();
    for (unsigned rank = 1; rank <= LAST_TOLD; rank++)
      store<scope::cluster, order::relaxed>(map_generic(&flag, rank), 1);
  } else {
    // CHECK: remote-flag-is-one-copy.cu:[[@LINE+1]]: deadlock: CTA (3,0,0) thread (0,0,0)
    WAIT_UNTIL(load<scope::cluster, order::acquire>(&flag) == 1);
    CHECK_EQ(cluster_load(map_shared(&message, 0)), pattern(0));
  }
  cluster_sync();
}
