// The source of a bulk store may be overwritten after wait_group.read, and not before.
//
// RULE: tma.bulk-wait-read, tma.no-touch-in-flight
// REQUIRES: sm_90+
// RUN: %launch %s -D WAIT_FOR_READ=1
// RUN: %launch %s -D WAIT_FOR_READ=0 --expect undefined:tma.no-touch-in-flight \
// RUN:   %if model %{ 2>&1 | FileCheck %s %}

#include "gpusem.cuh"

extern "C" __global__ void test(unsigned *out) {
  __shared__ alignas(16) unsigned tile[32];

  for (unsigned round = 0; round < 3; round++) {
    // CHECK: bulk-source-reuse.cu:[[@LINE+1]]
    fill_pattern(tile, 32, round);
    fence_proxy_async();
    bulk_store(&out[32 * round], tile, sizeof tile);
    bulk_commit_group();
    if (WAIT_FOR_READ)
      bulk_wait_group_read();
  }
  bulk_wait_group();
  for (unsigned i = 0; i < 96; i++)
    CHECK_EQ(out[i], pattern(i % 32, i / 32));
}
