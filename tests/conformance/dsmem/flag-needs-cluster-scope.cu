// A flag in a peer's shared memory passes data with cluster scope, and not with CTA scope.
//
// RULE: memory.release-acquire, memory.scope-too-narrow
// REQUIRES: sm_90+
// RUN: %launch %s --cluster 2 -D SCOPE=cluster
// RUN: %launch %s --cluster 2 -D SCOPE=cta --expect race

#include "gpusem.cuh"

extern "C" __global__ void test(unsigned *out) {
  __shared__ unsigned message, flag;

  poison(&message);
  flag = 0;
  cluster_sync();

  if (cluster_rank() == 1) {
    *map_generic(&message, 0) = pattern(0);
    store<scope::SCOPE, order::release>(map_generic(&flag, 0), 1);
  } else {
    WAIT_UNTIL(load<scope::SCOPE, order::acquire>(&flag) == 1);
    CHECK_EQ(message, pattern(0));
  }
  cluster_sync();
}
