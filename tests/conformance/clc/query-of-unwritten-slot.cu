// An answer may be copied and queried later, but a zeroed slot is no stand-in for a failed one.
//
// RULE: clc.query-needs-response
// REQUIRES: clc
// RUN: %launch %s -D SLOT=0
// RUN: %launch %s -D SLOT=1 --expect undefined:clc.query-needs-response \
// RUN:   %if model %{ 2>&1 | FileCheck %s %}

#include "gpusem.cuh"
#include "gpusem/clc.cuh"

extern "C" __global__ void test(unsigned *out) {
  __shared__ clc_answer answer;
  __shared__ mbarrier answered;
  clc_answer *queue = reinterpret_cast<clc_answer *>(out);
  mbarrier_init(&answered, 1);
  clc_ask(&answer, &answered, 0);
  queue[0] = answer;
  // CHECK: query-of-unwritten-slot.cu:[[@LINE+1]]: undefined
  CHECK_TRUE(!clc_is_canceled(queue[SLOT]));
  // The bytes are opaque, so none may stay in the buffer.
  queue[0] = {};
}
