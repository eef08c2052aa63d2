// Threads that leave by arrive_drop are not awaited in later phases, unlike those that only arrive.
//
// RULE: mbarrier.drop-is-permanent
// REQUIRES: sm_80+
// RUN: %launch %s --block 96 -D LEAVE=mbarrier_arrive_drop
// RUN: %launch %s --block 96 -D LEAVE=mbarrier_arrive --expect deadlock 2>&1 | FileCheck %s

#include "gpusem.cuh"

extern "C" __global__ void test(unsigned *out) {
  __shared__ mbarrier bar;
  __shared__ unsigned farewells[96];

  block_poison(farewells, 96);
  if (threadIdx.x == 0)
    mbarrier_init(&bar, blockDim.x);
  __syncthreads();

  // Warp 2 leaves in phase 0 and warp 1 in phase 1, so warp 0 ends phase 2 alone.
  for (unsigned phase = 0; phase < 3; phase++) {
    unsigned leaver = threadIdx.x % 32 + 32 * (2 - phase);
    if (threadIdx.x == leaver) {
      farewells[leaver] = pattern(leaver);
      if (warp_rank() != 0) {
        LEAVE(&bar);
        return;
      }
    }
    mbarrier_arrive(&bar);
    // CHECK: drop-is-permanent.cu:[[@LINE+1]]: deadlock: CTA (0,0,0) thread (0,0,0)
    mbarrier_wait(&bar, phase % 2);
    CHECK_EQ(farewells[leaver], pattern(leaver));
  }
}
