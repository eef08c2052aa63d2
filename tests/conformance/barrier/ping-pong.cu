// Two groups of warps take strict turns through two barriers, once someone has granted the first.
//
// RULE: barrier.arrive-does-not-wait, barrier.sync-waits, barrier.publishes
// REQUIRES: sm_80+
// RUN: %launch %s --block 128 -D GRANT_FIRST=1
// RUN: %launch %s --block 128 -D GRANT_FIRST=0 --unbounded --expect deadlock \
// RUN:   %if model %{ 2>&1 | FileCheck %s %}

#include "gpusem.cuh"
#include "gpusem/named_barrier.cuh"

extern "C" __global__ void test(unsigned *out) {
  constexpr unsigned turns = 8;
  unsigned group = threadIdx.x / 64, *history = &out[threadIdx.x % 64];

  if (GRANT_FIRST && group == 1)
    barrier_arrive(1, 128);
  for (unsigned turn = group; turn < turns; turn += 2) {
    // CHECK: ping-pong.cu:[[@LINE+1]]: deadlock: CTA (0,0,0) thread (0,0,0)
    barrier_sync(1 + group, 128);
    *history = *history << 4 | (turn + 1);
    if (turn + 1 < turns)
      barrier_arrive(2 - group, 128);
  }
  barrier_sync(0);
  CHECK_EQ(*history, 0x12345678);
}
