// With no multicast only the asking CTA gets the answer, so a peer that waits for one waits for
// ever.
//
// RULE: clc.response
// REQUIRES: clc, sm_90a+
// RUN: %launch %s --cluster 2 -D REQUEST=clc_try_cancel_multicast
// RUN: %launch %s --cluster 2 -D REQUEST=clc_try_cancel --expect deadlock 2>&1 | FileCheck %s

#include "gpusem.cuh"
#include "gpusem/clc.cuh"

extern "C" __global__ void test(unsigned *out) {
  __shared__ clc_answer answer;
  __shared__ mbarrier answered;
  mbarrier_init(&answered, 1);
  mbarrier_arrive_expect_tx(&answered, sizeof answer);
  cluster_sync();
  if (cluster_rank() == 0)
    REQUEST(&answer, &answered);
  // CHECK: plain-request-tells-one-cta.cu:[[@LINE+1]]: deadlock: CTA (1,0,0)
  mbarrier_wait_cluster(&answered, 0);
  cluster_sync();
  CHECK_TRUE(!clc_is_canceled(answer));
}
