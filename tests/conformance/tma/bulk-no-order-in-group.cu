// A bulk reduction may overtake the bulk store before it, unless that store has been awaited.
//
// RULE: tma.no-order-in-group, tma.no-touch-in-flight
// REQUIRES: sm_90+
// RUN: %launch %s -D WAIT_BETWEEN=1
// RUN: %launch %s -D WAIT_BETWEEN=0 --expect undefined:tma.no-touch-in-flight \
// RUN:   %if model %{ 2>&1 | FileCheck %s %}

#include "gpusem.cuh"
#include "gpusem/bulk_collective.cuh"

extern "C" __global__ void test(unsigned *out) {
  __shared__ alignas(16) unsigned first[8], second[8];
  fill_pattern(first, 8, 1);
  fill_pattern(second, 8, 2);
  fence_proxy_async();

  bulk_store(out, first, sizeof first);
  if (WAIT_BETWEEN) {
    bulk_commit_group();
    bulk_wait_group();
  }
  // CHECK: bulk-no-order-in-group.cu:[[@LINE+1]]
  bulk_reduce("add.u32", out, second, sizeof second);
  bulk_commit_group();
  bulk_wait_group();
  for (unsigned i = 0; i < 8; i++)
    CHECK_EQ(out[i], pattern(i, 1) + pattern(i, 2));
}
