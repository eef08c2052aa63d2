// An arrival with a count stands for that many single arrivals.
//
// RULE: mbarrier.arrive-decrements
// REQUIRES: sm_90+
// RUN: %launch %s

#include "gpusem.cuh"

extern "C" __global__ void test(unsigned *out) {
  __shared__ mbarrier bar;
  constexpr unsigned expected = 12;

  mbarrier_init(&bar, expected);
  for (unsigned count = 1; count <= expected; count++) {
    unsigned parity = (count - 1) % 2;
    mbarrier_arrive(&bar, count);
    for (unsigned arrived = count; arrived < expected; arrived++) {
      CHECK_TRUE(!mbarrier_test_wait(&bar, parity));
      mbarrier_arrive(&bar);
    }
    mbarrier_wait(&bar, parity);
  }
}
