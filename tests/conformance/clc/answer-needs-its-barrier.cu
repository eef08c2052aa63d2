// Only the mbarrier says that an answer has come. A block barrier after the request does not.
//
// RULE: clc.response
// REQUIRES: clc
// RUN: %launch %s --block 64 -D WAIT_FIRST=1
// RUN: %launch %s --block 64 -D WAIT_FIRST=0 --expect race %if model %{ 2>&1 | FileCheck %s %}

#include "gpusem.cuh"
#include "gpusem/clc.cuh"

extern "C" __global__ void test(unsigned *out) {
  __shared__ clc_answer answer;
  __shared__ mbarrier answered;
  if (thread_rank() == 0) {
    mbarrier_init(&answered, 1);
    mbarrier_arrive_expect_tx(&answered, sizeof answer);
    clc_try_cancel(&answer, &answered);
  }
  __syncthreads();
  if (WAIT_FIRST)
    mbarrier_wait_cluster(&answered, 0);
  // CHECK: answer-needs-its-barrier.cu:[[@LINE+1]]
  clc_answer copy = answer;
  mbarrier_wait_cluster(&answered, 0);
  CHECK_TRUE(!clc_is_canceled(copy));
}
