// A failed check names its line, CTA, thread and both values.
//
// REQUIRES: sm_80+
// RUN: %launch %s --grid 2 --block 4,2 -D ERROR=0
// RUN: %launch %s --grid 2 --block 4,2 -D ERROR=20 --expect failure 2>&1 | FileCheck %s

#include "gpusem.cuh"

extern "C" __global__ void test(unsigned *out) {
  bool culprit = blockIdx.x == 1 && threadIdx.x == 3 && threadIdx.y == 1;
  unsigned answer = *out + 7 + (culprit ? ERROR : 0);
  // CHECK: failed-check.cu:[[@LINE+2]]: failure: CTA (1,0,0) thread (3,1,0): check failed:
  // CHECK-SAME: answer == 7: expected 7 (0x7), actual 27 (0x1b)
  CHECK_EQ(answer, 7);
}

// CHECK: gpusem: failure
