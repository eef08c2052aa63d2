// `add.u16x2` adds a constant, also where only one half of its result is used.
//
// ptxas narrows the addition, and the constant becomes 0.
// XFAIL: gpu && sm_90 && !build-debug && assembler-le-13.1
// RUN: %launch %s -D CASE=0
// RUN: %launch %s -D CASE=1

#include "Inputs/evaluate.cuh"

extern "C" __global__ void test(volatile unsigned *out) {
  if (CASE == 0)
    CHECK_EQ(EVALUATE("add.u16x2 t, %1, %2; cvt.u32.u16 %0, t", 0x12345678, 0x50005, 0), 0x567d);
  if (CASE == 1)
    CHECK_EQ(EVALUATE("mov.b32 u, 0x50005; add.u16x2 t, %1, u; cvt.u32.u16 %0, t", 0x12345678,
                      0x50005, 0),
             0x567d);
}
