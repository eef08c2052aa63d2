// try_wait returns from an open phase by itself, so a watchdog can count tries and then assert.
//
// RULE: mbarrier.try-wait-may-time-out, mbarrier.test-wait-result
// REQUIRES: sm_90+
// RUN: %launch %s --arg u32:64
// RUN: %launch %s --arg u32:48 --expect failure:CUDA_ERROR_ASSERT 2>&1 | FileCheck %s

#include "gpusem.cuh"

extern "C" __global__ void test(unsigned delivered) {
  __shared__ mbarrier bar;

  mbarrier_init(&bar, 1);
  mbarrier_token token = mbarrier_arrive_expect_tx(&bar, 64);
  mbarrier_complete_tx(&bar, delivered);

  unsigned ended = 0;
  for (unsigned tries = 0; tries < 4 && !ended; tries++)
    asm volatile("{ .reg .pred p; mbarrier.try_wait.shared.b64 p, [%1], %2, 2000; "
                 "selp.u32 %0, 1, 0, p; }"
                 : "=r"(ended)
                 : "r"(shared_address(&bar)), "l"(token.state)
                 : "memory");
  // CHECK: try-wait-is-one-poll.cu:[[@LINE+1]]: {{.*}}Assertion `ended` failed
  assert(ended);
}
