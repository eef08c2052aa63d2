// Cluster launch control needs sm_100 or later, and its multicast an `a` or `f` target.
//
// RULE: clc.response
// REQUIRES: clc, sm_90a+
// RUN: %launch %s -D REQUEST=clc_try_cancel_multicast
// RUN: %compile %s --arch sm_100 -D REQUEST=clc_try_cancel --emit cubin -o %t
// RUN: %launch %s --arch sm_100 -D REQUEST=clc_try_cancel_multicast --expect rejected \
// RUN:   2>&1 | FileCheck %s --check-prefix=MULTICAST
// RUN: %launch %s --arch sm_90a -D REQUEST=clc_try_cancel --expect rejected 2>&1 | FileCheck %s
// MULTICAST: multicast::cluster::all' not supported on .target 'sm_100'
// CHECK: clusterlaunchcontrol.try_cancel{{.*}} requires .target sm_100 or higher

#include "gpusem.cuh"
#include "gpusem/clc.cuh"

extern "C" __global__ void __cluster_dims__(1) test(unsigned *out) {
  __shared__ clc_answer answer;
  __shared__ mbarrier answered;
  mbarrier_init(&answered, 1);
  mbarrier_arrive_expect_tx(&answered, sizeof answer);
  REQUEST(&answer, &answered);
  mbarrier_wait_cluster(&answered, 0);
  CHECK_TRUE(!clc_is_canceled(answer));
}
