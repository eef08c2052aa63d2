// Even a failed request writes its 16 bytes and no others, and credits just those to the barrier.
//
// RULE: clc.response
// REQUIRES: clc
// RUN: %launch %s -D ANNOUNCED=16
// RUN: %launch %s -D ANNOUNCED=32 --expect deadlock 2>&1 | FileCheck %s

#include "gpusem.cuh"
#include "gpusem/clc.cuh"

extern "C" __global__ void test(unsigned *out) {
  __shared__ clc_answer answers[3];
  __shared__ mbarrier answered;
  constexpr unsigned long long poisoned = 0x100000001ull * poison_word;
  for (clc_answer &answer : answers)
    answer = {poisoned, poisoned};
  mbarrier_init(&answered, 1);
  fence_proxy_async();
  mbarrier_arrive_expect_tx(&answered, ANNOUNCED);
  clc_try_cancel(&answers[1], &answered);
  // CHECK: answer-is-16-bytes.cu:[[@LINE+1]]: deadlock
  mbarrier_wait_cluster(&answered, 0);

  // The grid's only CTA is running, so there is nothing to cancel.
  CHECK_TRUE(!clc_is_canceled(answers[1]));
  CHECK_EQ(answers[0].high, poisoned);
  CHECK_EQ(answers[2].low, poisoned);
}
