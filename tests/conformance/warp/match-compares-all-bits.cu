// match compares bits: both halves of a 64-bit value, with +0 apart from -0 and NaN equal to NaN.
//
// RULE: warp.match-result
// REQUIRES: sm_80+
// RUN: %launch %s --block 32

#include "gpusem.cuh"

extern "C" __global__ void test(unsigned *out) {
  unsigned long long lane = lane_id();
  unsigned same_parity = 0x55555555u << lane % 2, same_half = 0xffffu << lane / 16 * 16;

  CHECK_EQ(__match_any_sync(all_lanes, lane % 2 << 63 | pattern(0)), same_parity);
  CHECK_EQ(__match_any_sync(all_lanes, lane % 2 << 32 | lane / 16), same_parity & same_half);
  CHECK_EQ(__match_any_sync(all_lanes, lane % 2 ? 0.0f : -0.0f), same_parity);
  CHECK_EQ(__match_any_sync(all_lanes, __uint_as_float(0x7fc00000)), all_lanes);
}
