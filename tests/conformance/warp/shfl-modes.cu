// Each shuffle mode picks its own source lane, and gives a lane whose source is out of range its
// own value and a false predicate.
//
// RULE: warp.shfl-result
// REQUIRES: sm_80+
// RUN: %launch %s --block 32

#include "gpusem.cuh"

#define CHECK_SHUFFLE(mode, operand, clamp, source, in_range)                                      \
  do {                                                                                             \
    unsigned value, moved;                                                                         \
    asm volatile("{ .reg .pred p; shfl.sync." #mode ".b32 %0|p, %2, %3, %4, 0xffffffff; "          \
                 "selp.u32 %1, 1, 0, p; }"                                                         \
                 : "=r"(value), "=r"(moved)                                                        \
                 : "r"(pattern(lane)), "r"(operand), "r"(clamp));                                  \
    CHECK_EQ(moved, in_range);                                                                     \
    CHECK_EQ(value, pattern(in_range ? source : lane));                                            \
  } while (false)

extern "C" __global__ void test(unsigned *out) {
  int lane = lane_id();

  CHECK_SHUFFLE(up, 3, 0, lane - 3, lane >= 3);
  CHECK_SHUFFLE(down, 5, 31, lane + 5, lane < 27);
  CHECK_SHUFFLE(bfly, 21, 31, lane ^ 21, true);
  CHECK_SHUFFLE(idx, lane * 7 % 32, 31, lane * 7 % 32, true);

  // The clamp is the lowest source for .up, and the highest for the others.
  CHECK_SHUFFLE(up, 3, 10, lane - 3, lane >= 13);
  CHECK_SHUFFLE(down, 5, 20, lane + 5, lane <= 15);
  CHECK_SHUFFLE(bfly, 21, 20, lane ^ 21, (lane ^ 21) <= 20);
  CHECK_SHUFFLE(idx, 31 - lane, 20, 31 - lane, lane >= 11);
}
