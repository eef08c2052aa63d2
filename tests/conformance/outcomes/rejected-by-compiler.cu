// Source that the compiler refuses is rejected, with the compiler's message and line.
//
// REQUIRES: sm_80+
// RUN: %launch %s -D WORDS=4
// RUN: %launch %s -D WORDS=3 --expect rejected 2>&1 | FileCheck %s

#include "gpusem.cuh"

// CHECK: rejected-by-compiler.cu([[@LINE+1]]): error: {{.*}}a tile is a whole number of vectors
static_assert(WORDS % 4 == 0, "a tile is a whole number of vectors");

extern "C" __global__ void test(unsigned *out) {
  CHECK_EQ(out[WORDS], 0);
}

// CHECK: gpusem: rejected
