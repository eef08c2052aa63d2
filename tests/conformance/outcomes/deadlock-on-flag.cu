// A wait for a flag that nobody sets is a deadlock, reported with its line and thread.
//
// REQUIRES: sm_80+
// RUN: %launch %s --block 64 -D FLAG=0
// RUN: %launch %s --block 64 -D FLAG=1 --expect deadlock 2>&1 | FileCheck %s

#include "gpusem.cuh"

extern "C" __global__ void test(unsigned *out) {
  if (threadIdx.x == 0) {
    out[2] = pattern(0);
    store<scope::cta, order::release>(&out[FLAG], 1);
  } else if (threadIdx.x == 37) {
    // CHECK: deadlock-on-flag.cu:[[@LINE+1]]: deadlock: CTA (0,0,0) thread (37,0,0)
    WAIT_UNTIL(load<scope::cta, order::acquire>(&out[0]) == 1);
    CHECK_EQ(out[2], pattern(0));
  }
}

// CHECK: gpusem: deadlock
