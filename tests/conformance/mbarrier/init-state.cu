// A new barrier is in phase 0 and awaits exactly the number of arrivals that it was given.
//
// RULE: mbarrier.init-state, mbarrier.arrive-decrements
// REQUIRES: sm_80+
// RUN: %launch %s -D COUNT=1
// RUN: %launch %s -D COUNT=2
// RUN: %launch %s -D COUNT=257
// RUN: %launch %s -D COUNT=2 --arch sm_80 --build jit

#include "gpusem.cuh"

extern "C" __global__ void test(unsigned *out) {
  __shared__ mbarrier bar;

  bar.word = ~0ull; // init must set every field, whatever the word held
  mbarrier_init(&bar, COUNT);
  for (unsigned arrived = 0; arrived < COUNT; arrived++) {
    CHECK_TRUE(!mbarrier_test_wait(&bar, 0));
    mbarrier_arrive(&bar);
  }
  mbarrier_wait(&bar, 0);
}
