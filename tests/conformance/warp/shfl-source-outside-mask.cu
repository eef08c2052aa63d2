// A shuffle can't fetch from a lane outside its mask, though that lane runs the same instruction.
//
// RULE: warp.shfl-absent-source, warp.shfl-result
// REQUIRES: sm_80+
// RUN: %launch %s --block 32 -D DISTANCE=8
// RUN: %launch %s --block 32 -D DISTANCE=16 --expect undefined:warp.shfl-absent-source

#include "gpusem.cuh"

extern "C" __global__ void test(unsigned *out) {
  unsigned lane = lane_id(), half = lane < 16 ? 0x0000ffff : 0xffff0000;

  CHECK_EQ(__shfl_xor_sync(half, pattern(lane), DISTANCE), pattern(lane ^ DISTANCE));
}
