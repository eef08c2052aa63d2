// A CTA may not exit while a bulk store is still reading its shared memory.
//
// RULE: tma.no-touch-in-flight, tma.bulk-wait-read
// REQUIRES: sm_90+
// RUN: %launch %s -D WAIT_FOR_READ=1 --then check
// RUN: %launch %s -D WAIT_FOR_READ=0 --then check --expect undefined:tma.no-touch-in-flight \
// RUN:   %if model %{ 2>&1 | FileCheck %s %}

#include "gpusem.cuh"

extern "C" __global__ void test(unsigned *out) {
  __shared__ alignas(16) unsigned tile[32];
  fill_pattern(tile, 32);
  fence_proxy_async();

  // CHECK: bulk-store-outlives-cta.cu:[[@LINE+1]]: undefined: {{.*}}when its CTA exits
  bulk_store(out, tile, sizeof tile);
  bulk_commit_group();
  if (WAIT_FOR_READ)
    bulk_wait_group_read();
}

extern "C" __global__ void check(unsigned *out) {
  for (unsigned i = 0; i < 32; i++)
    CHECK_EQ(out[i], pattern(i));
}
