// A segment mask keeps a shuffle inside its group of lanes, except that a butterfly may reach into
// an earlier group.
//
// RULE: warp.shfl-result
// REQUIRES: sm_80+
// RUN: %launch %s --block 32

#include "gpusem.cuh"

extern "C" __global__ void test(unsigned *out) {
  unsigned lane = lane_id(), own = pattern(lane);

  for (unsigned width = 2; width <= 16; width *= 2) {
    unsigned place = lane % width, first = lane - place;
    CHECK_EQ(__shfl_sync(all_lanes, own, width + 1, width), pattern(first + 1));
    CHECK_EQ(__shfl_up_sync(all_lanes, own, 1, width), pattern(place == 0 ? lane : lane - 1));
    CHECK_EQ(__shfl_down_sync(all_lanes, own, 1, width),
             pattern(place == width - 1 ? lane : lane + 1));
    CHECK_EQ(__shfl_xor_sync(all_lanes, own, width, width), pattern(lane & ~width));
  }
}
