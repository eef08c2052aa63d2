// A persistent kernel must carry its parity from tile to tile, which an even trip count hides.
//
// RULE: mbarrier.parity-result, mbarrier.phase-rearms
// REQUIRES: sm_80+
// RUN: %launch %s -D STEPS=3 -D CARRY=1
// RUN: %launch %s -D STEPS=4 -D CARRY=0
// RUN: %launch %s -D STEPS=3 -D CARRY=0 --expect deadlock 2>&1 | FileCheck %s

#include "gpusem.cuh"

extern "C" __global__ void test(unsigned *out) {
  __shared__ mbarrier bar;

  mbarrier_init(&bar, 1);
  unsigned parity = 0;
  for (unsigned tile = 0; tile < 2; tile++) {
    if (!CARRY)
      parity = 0;
    for (unsigned step = 0; step < STEPS; step++) {
      mbarrier_arrive(&bar);
      // CHECK: parity-across-tiles.cu:[[@LINE+1]]: deadlock: CTA (0,0,0) thread (0,0,0)
      mbarrier_wait(&bar, parity);
      parity ^= 1;
    }
  }
}
