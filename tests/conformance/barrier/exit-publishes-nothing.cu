// An exit releases a barrier but is no arrival, so it does not publish the thread's writes.
//
// RULE: barrier.exit-releases, barrier.publishes
// REQUIRES: sm_80+
// RUN: %launch %s --block 64 -D WRITER_SYNCS=1
// RUN: %launch %s --block 64 -D WRITER_SYNCS=0 --expect race

#include "gpusem.cuh"
#include "gpusem/named_barrier.cuh"

extern "C" __global__ void test(unsigned *out) {
  unsigned lane = lane_id();

  if (warp_rank() == 1) {
    out[lane] = pattern(lane);
    if (!WRITER_SYNCS)
      return;
  }
  barrier_sync(0);
  CHECK_EQ(out[31 - lane], pattern(31 - lane));
}
