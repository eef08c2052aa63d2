// An arrive does not publish what its warp writes afterwards, however late the waiter comes.
//
// RULE: barrier.publishes
// REQUIRES: sm_80+
// RUN: %launch %s --block 64 -D WRITE_FIRST=1
// RUN: %launch %s --block 64 -D WRITE_FIRST=0 --expect race

#include "gpusem.cuh"
#include "gpusem/named_barrier.cuh"

extern "C" __global__ void test(unsigned *out) {
  unsigned *written = out + 32, lane = lane_id();

  if (warp_rank() == 1) {
    if (WRITE_FIRST)
      out[lane] = pattern(lane);
    barrier_arrive(1, 64);
    if (!WRITE_FIRST)
      out[lane] = pattern(lane);
    fetch_add<scope::cta>(written, 1);
  } else {
    if (lane == 0)
      WAIT_UNTIL(load<scope::cta, order::relaxed>(written) == 32);
    barrier_sync(1, 64);
    CHECK_EQ(out[lane], pattern(lane));
  }
}
