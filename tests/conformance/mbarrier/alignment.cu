// A barrier that is carved out of a byte buffer needs an 8-byte boundary, and no more than that.
//
// RULE: mbarrier.placement
// REQUIRES: sm_80+
// RUN: %launch %s --arg u32:8
// RUN: %launch %s --arg u32:4 --expect undefined:mbarrier.placement

#include "gpusem.cuh"

extern "C" __global__ void test(unsigned offset) {
  __shared__ alignas(16) char arena[16];
  mbarrier *bar = reinterpret_cast<mbarrier *>(arena + offset);

  mbarrier_init(bar, 2);
  mbarrier_arrive(bar);
  CHECK_TRUE(!mbarrier_test_wait(bar, 0));
  mbarrier_arrive(bar);
  mbarrier_wait(bar, 0);
}
