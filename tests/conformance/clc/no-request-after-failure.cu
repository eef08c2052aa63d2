// A CTA may have a second request in flight when the first fails, but may make none once it has
// seen that.
//
// RULE: clc.nothing-after-failure
// REQUIRES: clc
// RUN: %launch %s -D LOOK_FIRST=0
// RUN: %launch %s -D LOOK_FIRST=1 --unbounded --expect undefined:clc.nothing-after-failure \
// RUN:   %if model %{ 2>&1 | FileCheck %s %}

#include "gpusem.cuh"
#include "gpusem/clc.cuh"

extern "C" __global__ void test(unsigned *out) {
  __shared__ clc_answer answers[2];
  __shared__ mbarrier answered[2];
  for (mbarrier &bar : answered) {
    mbarrier_init(&bar, 1);
    mbarrier_arrive_expect_tx(&bar, sizeof(clc_answer));
  }
  clc_try_cancel(&answers[0], &answered[0]);
  if (LOOK_FIRST) {
    mbarrier_wait_cluster(&answered[0], 0);
    CHECK_TRUE(!clc_is_canceled(answers[0]));
  }
  // CHECK: no-request-after-failure.cu:[[@LINE+1]]: undefined
  clc_try_cancel(&answers[1], &answered[1]);
  for (unsigned i = 0; i < 2; i++) {
    mbarrier_wait_cluster(&answered[i], 0);
    CHECK_TRUE(!clc_is_canceled(answers[i]));
  }
}
