// The expected, pending and tx counts can all stand at their limits without disturbing one another.
//
// RULE: mbarrier.count-range, mbarrier.tx-range, mbarrier.phase-rearms
// REQUIRES: sm_90+
// RUN: %launch %s

#include "gpusem.cuh"

extern "C" __global__ void test(unsigned *out) {
  __shared__ mbarrier bar;
  constexpr unsigned limit = (1 << 20) - 1;

  mbarrier_init(&bar, limit);
  mbarrier_expect_tx(&bar, limit);
  mbarrier_arrive(&bar, limit);
  CHECK_TRUE(!mbarrier_test_wait(&bar, 0));
  mbarrier_complete_tx(&bar, limit);
  mbarrier_wait(&bar, 0);

  // A negative tx-count must not borrow from the counts that share its word.
  mbarrier_complete_tx(&bar, limit);
  CHECK_EQ(mbarrier_pending_count(mbarrier_arrive_no_complete(&bar, limit - 1)), limit);
  CHECK_TRUE(!mbarrier_test_wait(&bar, 1));
  mbarrier_arrive_expect_tx(&bar, limit);
  mbarrier_wait(&bar, 1);
  CHECK_EQ(mbarrier_pending_count(mbarrier_arrive_no_complete(&bar, 1)), limit);
}
