// A failed answer may not be asked for its CTA, even if the result is then thrown away.
//
// RULE: clc.nothing-after-failure
// REQUIRES: clc
// RUN: %launch %s -D GUARDED=1
// RUN: %launch %s -D GUARDED=0 --expect undefined:clc.nothing-after-failure \
// RUN:   %if model %{ 2>&1 | FileCheck %s %}

#include "gpusem.cuh"
#include "gpusem/clc.cuh"

extern "C" __global__ void test(unsigned *out) {
  __shared__ clc_answer answer;
  __shared__ mbarrier answered;
  mbarrier_init(&answered, 1);
  clc_ask(&answer, &answered, 0);
  bool canceled = clc_is_canceled(answer);
  uint3 next = {};
  if (canceled || !GUARDED)
    // CHECK: failed-answer-has-no-cta.cu:[[@LINE+1]]: undefined
    next = clc_first_cta(answer);
  CHECK_EQ(canceled ? next.x : pattern(0), pattern(0));
}
