// .noComplete exists only as a release at CTA scope: it can't be relaxed or reach the cluster.
//
// RULE: mbarrier.pending-count-value
// REQUIRES: sm_90+
// RUN: %launch %s -D 'QUALIFIERS=".release.cta"'
// RUN: %launch %s -D 'QUALIFIERS=".relaxed.cta"' --expect rejected 2>&1 \
// RUN:   | FileCheck %s -DBAD=relaxed
// RUN: %launch %s -D 'QUALIFIERS=".release.cluster"' --expect rejected 2>&1 \
// RUN:   | FileCheck %s -DBAD=cluster
// CHECK: '.[[BAD]]' cannot be combined with modifier '.noComplete'

#include "gpusem.cuh"

extern "C" __global__ void test(unsigned *out) {
  __shared__ mbarrier bar;
  mbarrier_token token;

  mbarrier_init(&bar, 19);
  asm volatile("mbarrier.arrive.noComplete" QUALIFIERS ".shared::cta.b64 %0, [%1], 4;"
               : "=l"(token.state)
               : "r"(shared_address(&bar))
               : "memory");
  CHECK_EQ(mbarrier_pending_count(token), 19);
}
