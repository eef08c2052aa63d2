// An arrival through .shared::cluster must discard its result.
//
// RULE: mbarrier.remote-no-token, mbarrier.remote-signal
// REQUIRES: sm_90+
// RUN: %launch %s --cluster 2 -D KEEP_TOKEN=0
// RUN: %launch %s --cluster 2 -D KEEP_TOKEN=1 --expect rejected 2>&1 | FileCheck %s
// CHECK: Sink '_' is expected as a destination operand

#include "gpusem.cuh"

#if KEEP_TOKEN
#define RESULT "token"
#else
#define RESULT "_"
#endif

extern "C" __global__ void test(unsigned *out) {
  __shared__ mbarrier bar;

  mbarrier_init(&bar, 1);
  CHECK_TRUE(!mbarrier_test_wait(&bar, 0));
  cluster_sync();
  asm volatile("{ .reg .b64 token; "
               "mbarrier.arrive.release.cluster.shared::cluster.b64 " RESULT ", [%0]; }"
               :
               : "r"(map_shared(&bar, next_rank()).address)
               : "memory");
  mbarrier_wait_cluster(&bar, 0);
  cluster_sync();
}
