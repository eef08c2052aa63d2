// A failure that one warp has seen ends the requests of the CTA's other warps too.
//
// RULE: clc.nothing-after-failure
// REQUIRES: clc
// RUN: %launch %s --block 64 -D HEED=1
// RUN: %launch %s --block 64 -D HEED=0 --unbounded --expect undefined:clc.nothing-after-failure \
// RUN:   %if model %{ 2>&1 | FileCheck %s %}

#include "gpusem.cuh"
#include "gpusem/clc.cuh"

extern "C" __global__ void test(unsigned *out) {
  __shared__ clc_answer answers[2];
  __shared__ mbarrier answered[2];
  __shared__ bool more;
  if (thread_rank() == 0) {
    mbarrier_init(&answered[0], 1);
    clc_ask(&answers[0], &answered[0], 0);
    more = clc_is_canceled(answers[0]);
  }
  __syncthreads();
  if (thread_rank() == 32 && (more || !HEED)) {
    mbarrier_init(&answered[1], 1);
    // CHECK: failure-binds-the-whole-cta.cu:[[@LINE+1]]: undefined
    clc_ask(&answers[1], &answered[1], 0);
  }
  CHECK_TRUE(!more);
}
