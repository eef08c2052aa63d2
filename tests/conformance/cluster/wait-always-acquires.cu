// The cluster wait may spell out .acquire, but unlike the arrive it has no relaxed form.
//
// RULE: cluster.barrier-publishes
// REQUIRES: sm_90+
// RUN: %launch %s --cluster 2 -D RELAXED=0
// RUN: %launch %s --cluster 2 -D RELAXED=1 --expect rejected 2>&1 | FileCheck %s
// CHECK: Illegal modifier '.relaxed' for instruction 'barrier.cluster.wait'

#include "gpusem.cuh"

extern "C" __global__ void test(unsigned *out) {
  out[cluster_rank()] = pattern(cluster_rank());
  asm volatile("barrier.cluster.arrive.release;" ::: "memory");
#if RELAXED
  asm volatile("barrier.cluster.wait.relaxed;" ::: "memory");
#else
  asm volatile("barrier.cluster.wait.acquire;" ::: "memory");
#endif
  CHECK_EQ(out[next_rank()], pattern(next_rank()));
}
