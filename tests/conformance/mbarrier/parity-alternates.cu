// After each phase its own parity tests true and the other one false, however often they are asked.
//
// RULE: mbarrier.parity-result
// REQUIRES: sm_80+
// RUN: %launch %s
// RUN: %launch %s --arch sm_80 --build jit

#include "gpusem.cuh"

extern "C" __global__ void test(unsigned *out) {
  __shared__ mbarrier bar;

  mbarrier_init(&bar, 1);
  for (unsigned phase = 0; phase < 6; phase++) {
    mbarrier_arrive(&bar);
    for (unsigned repeat = 0; repeat < 2; repeat++) {
      CHECK_TRUE(mbarrier_test_wait(&bar, phase % 2));
      CHECK_TRUE(!mbarrier_test_wait(&bar, (phase + 1) % 2));
    }
  }
}
