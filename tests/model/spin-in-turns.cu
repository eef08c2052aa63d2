// A warp that polls two barriers in turn, and votes on each answer, is found stuck.
//
// REQUIRES: sm_80+
// RUN: %launch %s --block 96 -D COUNT=32
// RUN: %launch %s --block 96 -D COUNT=33 --expect deadlock 2>&1 | FileCheck %s
// CHECK: thread (64,0,0) waits for parity 0 of the mbarrier at shared variable bars+8

#include "gpusem.cuh"

extern "C" __global__ void test() {
  __shared__ mbarrier bars[2];
  if (threadIdx.x == 0) {
    mbarrier_init(&bars[0], 32);
    mbarrier_init(&bars[1], COUNT);
  }
  __syncthreads();
  if (warp_rank() < 2) {
    mbarrier_arrive(&bars[warp_rank()]);
    return;
  }
  bool done[2] = {};
  for (unsigned turn = 0; !done[0] || !done[1]; turn ^= 1)
    if (!done[turn])
      done[turn] = __all_sync(all_lanes, mbarrier_test_wait(&bars[turn], 0));
}
