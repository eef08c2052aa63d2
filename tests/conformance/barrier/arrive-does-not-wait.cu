// A warp runs on after an arrive, so it can do what the other warp needs before that one comes.
//
// RULE: barrier.arrive-does-not-wait
// REQUIRES: sm_80+
// RUN: %launch %s --block 64 -D SIGNAL=barrier_arrive
// RUN: %launch %s --block 64 -D SIGNAL=barrier_sync --unbounded --expect deadlock \
// RUN:   %if model %{ 2>&1 | FileCheck %s %}

#include "gpusem.cuh"
#include "gpusem/named_barrier.cuh"

extern "C" __global__ void test(unsigned *out) {
  unsigned *ran_on = out + 32, lane = lane_id();

  if (warp_rank() == 0) {
    out[lane] = pattern(lane);
    // CHECK: arrive-does-not-wait.cu:[[@LINE+1]]: deadlock: CTA (0,0,0) thread (0,0,0)
    SIGNAL(1, 64);
    if (lane == 0)
      store<scope::cta, order::relaxed>(ran_on, 1);
  } else {
    if (lane == 0)
      WAIT_UNTIL(load<scope::cta, order::relaxed>(ran_on));
    barrier_sync(1, 64);
    CHECK_EQ(out[31 - lane], pattern(31 - lane));
  }
}
