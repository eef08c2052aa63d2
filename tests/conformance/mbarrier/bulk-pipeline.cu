// In a ring that bulk copies fill, a consumer may release a stage only after it has read it.
//
// RULE: mbarrier.phase-rearms, tma.load-credits-bytes, tma.no-touch-in-flight
// REQUIRES: sm_90+
// RUN: %launch %s --block 64 --arg buffer:1024,fill=iota -D RELEASE_FIRST=0
// RUN: %launch %s --block 64 --arg buffer:1024,fill=iota -D RELEASE_FIRST=1 \
// RUN:   --expect undefined:tma.no-touch-in-flight

#include "gpusem.cuh"

extern "C" __global__ void test(const unsigned *in) {
  constexpr unsigned stages = 3, items = 8;
  __shared__ mbarrier full[stages], empty[stages];
  __shared__ alignas(128) unsigned ring[stages][32];

  if (threadIdx.x < stages) {
    poison(ring[threadIdx.x], 32);
    mbarrier_init(&full[threadIdx.x], 1);
    mbarrier_init(&empty[threadIdx.x], 32);
    fence_proxy_async();
  }
  __syncthreads();

  for (unsigned item = 0; item < items; item++) {
    unsigned stage = item % stages, lap = item / stages;
    if (threadIdx.x == 0) {
      if (lap > 0)
        mbarrier_wait(&empty[stage], (lap - 1) % 2);
      mbarrier_arrive_expect_tx(&full[stage], sizeof ring[stage]);
      bulk_load(ring[stage], in + 32 * item, sizeof ring[stage], &full[stage]);
    } else if (warp_rank() == 1) {
      mbarrier_wait(&full[stage], lap % 2);
      if (RELEASE_FIRST)
        mbarrier_arrive(&empty[stage]);
      CHECK_EQ(ring[stage][lane_id()], 32 * item + lane_id());
      fence_proxy_async();
      if (!RELEASE_FIRST)
        mbarrier_arrive(&empty[stage]);
    }
  }
}
