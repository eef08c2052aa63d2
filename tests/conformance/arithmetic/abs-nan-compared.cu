// The absolute value of a NaN is a NaN, and so is its square, so an ordered `>= 0` of either is false.
//
// ptxas takes both for non-negative numbers, and replaces the comparison with true.
// XFAIL: gpu && sm_90 && !build-debug && assembler-le-13.5
// RUN: %launch %s -D CASE=0
// RUN: %launch %s -D CASE=1
// RUN: %launch %s -D CASE=2

#include "Inputs/evaluate.cuh"

#define IS_NOT_NEGATIVE "setp.ge.f32 p, t, 0f00000000; selp.b32 %0, 1, 0, p"

extern "C" __global__ void test(volatile unsigned *out) {
  if (CASE == 0)
    CHECK_EQ(EVALUATE("mul.f32 t, %1, %2; " IS_NOT_NEGATIVE, 0x7fc00000, 0x7fc00000, 0), 0);
  if (CASE == 1)
    CHECK_EQ(EVALUATE("abs.f32 t, %1; " IS_NOT_NEGATIVE, 0x7fc00000, 0x7fc00000, 0), 0);
  if (CASE == 2)
    CHECK_EQ(EVALUATE("mul.f32 t, %1, %1; " IS_NOT_NEGATIVE, 0x7fc00000, 0x7fc00000, 0), 0);
}
