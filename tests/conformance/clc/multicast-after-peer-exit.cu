// A CTA with no work left may not exit while its leader can still multicast a request.
//
// RULE: clc.multicast-needs-live-ctas
// REQUIRES: clc, sm_90a+
// RUN: %launch %s --cluster 2 -D PEER_STAYS=1
// RUN: %launch %s --cluster 2 -D PEER_STAYS=0 --unbounded \
// RUN:   --expect undefined:clc.multicast-needs-live-ctas %if model %{ 2>&1 | FileCheck %s %}

#include "gpusem.cuh"
#include "gpusem/clc.cuh"

extern "C" __global__ void test(unsigned *out) {
  __shared__ clc_answer answer;
  __shared__ mbarrier answered;
  mbarrier_init(&answered, 1);
  mbarrier_arrive_expect_tx(&answered, sizeof answer);
  cluster_sync();
  if (!PEER_STAYS && cluster_rank() == 1)
    return;
  // This ends when the peer has arrived or has exited.
  cluster_sync();
  if (cluster_rank() == 0)
    // CHECK: multicast-after-peer-exit.cu:[[@LINE+1]]: undefined
    clc_try_cancel_multicast(&answer, &answered);
  mbarrier_wait_cluster(&answered, 0);
  cluster_sync();
  CHECK_TRUE(!clc_is_canceled(answer));
}
