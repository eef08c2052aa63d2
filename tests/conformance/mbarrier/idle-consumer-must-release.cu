// A consumer that has no use for an item must still release its stage.
//
// RULE: mbarrier.phase-needs-zero-pending
// REQUIRES: sm_80+
// RUN: %launch %s --block 96 -D IDLE_RELEASES=1
// RUN: %launch %s --block 96 -D IDLE_RELEASES=0 --expect deadlock 2>&1 | FileCheck %s

#include "gpusem.cuh"

extern "C" __global__ void test(unsigned *out) {
  __shared__ mbarrier full, empty;
  __shared__ unsigned slot;

  if (threadIdx.x == 0) {
    poison(&slot);
    mbarrier_init(&full, 1);
    mbarrier_init(&empty, 2);
  }
  __syncthreads();
  if (lane_id() != 0)
    return;

  for (unsigned item = 0; item < 4; item++) {
    if (warp_rank() == 0) {
      slot = pattern(item);
      mbarrier_arrive(&full);
      // CHECK: idle-consumer-must-release.cu:[[@LINE+1]]: deadlock: CTA (0,0,0) thread (0,0,0)
      mbarrier_wait(&empty, item % 2);
    } else {
      mbarrier_wait(&full, item % 2);
      bool masked_out = warp_rank() == 2 && item >= 2; // as under a causal mask
      if (!masked_out)
        CHECK_EQ(slot, pattern(item));
      if (!masked_out || IDLE_RELEASES)
        mbarrier_arrive(&empty);
    }
  }
}
