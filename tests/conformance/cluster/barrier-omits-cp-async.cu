// The cluster barrier shows a peer the data of a cp.async only if its issuer waited for it first.
//
// RULE: cluster.barrier-unordered-accesses, tma.no-touch-in-flight
// REQUIRES: sm_90+
// RUN: %launch %s --cluster 2 -D WAIT_FIRST=1
// RUN: %launch %s --cluster 2 -D WAIT_FIRST=0 --expect undefined:tma.no-touch-in-flight

#include "gpusem.cuh"
#include "gpusem/cp_async.cuh"

extern "C" __global__ void test(unsigned *out) {
  __shared__ unsigned word;

  out[cluster_rank()] = pattern(cluster_rank());
  poison(&word);
  cluster_sync();

  cp_async<4>(&word, &out[cluster_rank()]);
  if (WAIT_FIRST)
    cp_async_wait_all();
  cluster_sync();
  if (!WAIT_FIRST)
    cp_async_wait_all();
  unsigned seen = cluster_load(map_shared(&word, next_rank()));
  cluster_sync();
  CHECK_EQ(seen, pattern(next_rank()));
}
