// Lanes that have exited hold nothing, so a reduction over a ragged tail must keep them in with 0.
//
// RULE: warp.shfl-absent-source, warp.collective-rendezvous
// REQUIRES: sm_80+
// RUN: %launch %s --block 32 -D EXIT_EARLY=0
// RUN: %launch %s --block 32 -D EXIT_EARLY=1 --expect undefined:warp.shfl-absent-source

#include "gpusem.cuh"

extern "C" __global__ void test(unsigned *out) {
  constexpr unsigned elements = 20;

  if (EXIT_EARLY && lane_id() >= elements)
    return;
  unsigned sum = lane_id() < elements ? pattern(lane_id()) : 0, expected = 0;
  for (unsigned offset = 16; offset > 0; offset /= 2)
    sum += __shfl_down_sync(all_lanes, sum, offset);

  for (unsigned i = 0; i < elements; i++)
    expected += pattern(i);
  if (lane_id() == 0)
    CHECK_EQ(sum, expected);
}
