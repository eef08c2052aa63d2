// Two barriers, each an arrive on one side and a sync on the other, hand a buffer back and forth.
//
// RULE: barrier.arrive-does-not-wait, barrier.publishes, barrier.sync-waits
// REQUIRES: sm_80+
// RUN: %launch %s --block 96

#include "gpusem.cuh"

extern "C" __global__ void test(unsigned *out) {
  __shared__ unsigned buffer[32];
  unsigned lane = lane_id(), wrong = 0;

  block_poison(buffer, 32);
  __syncthreads();

  // These are the aligned forms, under a branch that is uniform in each warp.
  for (unsigned item = 0; item < 6; item++) {
    if (warp_rank() == 0) {
      buffer[lane] = pattern(lane, item);
      asm volatile("bar.arrive 1, 96;" ::: "memory");
      asm volatile("bar.sync 2, 96;" ::: "memory");
    } else {
      asm volatile("bar.sync 1, 96;" ::: "memory");
      wrong += buffer[31 - lane] != pattern(31 - lane, item);
      asm volatile("bar.arrive 2, 96;" ::: "memory");
    }
  }
  CHECK_EQ(wrong, 0);
}
