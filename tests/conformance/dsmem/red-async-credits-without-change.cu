// red.async credits its bytes also when it leaves the target as it was, so no sender may skip it.
//
// RULE: dsmem.red-async-signals, mbarrier.phase-needs-zero-tx
// REQUIRES: sm_90+
// RUN: %launch %s --cluster 2 --block 8 -D SKIP_ZEROS=0
// RUN: %launch %s --cluster 2 --block 8 -D SKIP_ZEROS=1 --expect deadlock 2>&1 | FileCheck %s

#include "gpusem.cuh"

extern "C" __global__ void test(unsigned *out) {
  __shared__ mbarrier summed;
  __shared__ unsigned long long sum;
  bool owner = cluster_rank() == 0 && threadIdx.x == 0;

  if (owner) {
    sum = pattern(0);
    mbarrier_init(&summed, 1);
    mbarrier_arrive_expect_tx(&summed, blockDim.x * sizeof sum);
  }
  cluster_sync();

  unsigned long long term = threadIdx.x % 2 * 0xc0000000ull;
  if (cluster_rank() == 1 && !(SKIP_ZEROS && term == 0))
    red_async_add(map_shared(&sum, 0), term, map_shared(&summed, 0));
  if (owner) {
    // CHECK: credits-without-change.cu:[[@LINE+1]]: deadlock: CTA (0,0,0) thread (0,0,0)
    mbarrier_wait_cluster(&summed, 0);
    CHECK_EQ(sum, pattern(0) + 0x300000000ull);
  }
  cluster_sync();
}
