// When each warp's leader loads a slice, the barrier gets one arrival for each warp, not each lane.
//
// RULE: elect.one-leader, mbarrier.phase-needs-zero-pending, tma.load-credits-bytes
// REQUIRES: sm_90+
// RUN: %launch %s --block 96 -D ARRIVALS=3
// RUN: %launch %s --block 96 -D ARRIVALS=96 --expect deadlock 2>&1 | FileCheck %s

#include "gpusem.cuh"

extern "C" __global__ void test(unsigned *out) {
  __shared__ mbarrier loaded;
  __shared__ alignas(128) unsigned tile[96];

  block_fill_pattern(out, 96);
  block_poison(tile, 96);
  if (threadIdx.x == 0)
    mbarrier_init(&loaded, ARRIVALS);
  fence_proxy_async();
  __syncthreads();

  if (elect()) {
    mbarrier_arrive_expect_tx(&loaded, 128);
    bulk_load(tile + 32 * warp_rank(), out + 32 * warp_rank(), 128, &loaded);
  }
  if (threadIdx.x == 0) {
    // CHECK: leaders-share-a-barrier.cu:[[@LINE+1]]: deadlock: CTA (0,0,0) thread (0,0,0)
    mbarrier_wait(&loaded, 0);
    for (unsigned i = 0; i < 96; i++)
      CHECK_EQ(tile[i], pattern(i));
  }
}
