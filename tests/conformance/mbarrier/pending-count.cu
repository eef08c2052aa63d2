// A .noComplete token keeps the number of arrivals that were pending just before its own.
//
// RULE: mbarrier.pending-count-value, mbarrier.drop-is-permanent
// REQUIRES: sm_80+
// RUN: %launch %s
// RUN: %launch %s --arch sm_80 --build jit

#include "gpusem.cuh"

extern "C" __global__ void test(unsigned *out) {
  __shared__ mbarrier bar;

  mbarrier_init(&bar, 1000);
  mbarrier_token first = mbarrier_arrive_no_complete(&bar, 300);
  mbarrier_token second = mbarrier_arrive_drop_no_complete(&bar, 77);
  mbarrier_token third = mbarrier_arrive_no_complete(&bar, 622);
  CHECK_EQ(mbarrier_pending_count(first), 1000);
  CHECK_EQ(mbarrier_pending_count(second), 700);
  CHECK_EQ(mbarrier_pending_count(third), 623);

  mbarrier_arrive(&bar);
  mbarrier_wait(&bar, 0);
  mbarrier_token next_phase = mbarrier_arrive_no_complete(&bar, 1);
  CHECK_EQ(mbarrier_pending_count(next_phase), 1000 - 77);
}
