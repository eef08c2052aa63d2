// Scalars of each kind and buffers with each fill reach the kernel in the order given.
//
// REQUIRES: sm_80+
// RUN: %launch %s --kernel receive --arg u32:4000000000 --arg s64:-5000000000 --arg f32:1.5 \
// RUN:   --arg buffer:256,fill=zero --arg buffer:256,fill=iota --arg buffer:256,fill=0x12345678

#include "gpusem.cuh"

extern "C" __global__ void receive(unsigned narrow, long long wide, float real,
                                   const unsigned *zeros, const unsigned *iota,
                                   const unsigned *filled) {
  CHECK_EQ(narrow, 4000000000u);
  CHECK_EQ(wide, -5000000000ll);
  CHECK_EQ(real, 1.5f);
  for (unsigned i = 0; i < 64; i++) {
    CHECK_EQ(zeros[i], 0);
    CHECK_EQ(iota[i], i);
    CHECK_EQ(filled[i], 0x12345678);
  }
}
