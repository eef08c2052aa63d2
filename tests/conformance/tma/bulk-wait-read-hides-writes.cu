// wait_group.read says nothing of a bulk store's writes, so the destination is still off limits.
//
// RULE: tma.bulk-wait-read, tma.no-touch-in-flight, proxy.completion-implies-fence
// REQUIRES: sm_90+
// RUN: %launch %s -D WAIT=bulk_wait_group
// RUN: %launch %s -D WAIT=bulk_wait_group_read --expect undefined:tma.no-touch-in-flight \
// RUN:   %if model %{ 2>&1 | FileCheck %s %}

#include "gpusem.cuh"

extern "C" __global__ void test(unsigned *out) {
  __shared__ alignas(16) unsigned tile[32];
  fill_pattern(tile, 32);
  fence_proxy_async();

  bulk_store(out, tile, sizeof tile);
  bulk_commit_group();
  WAIT();
  // CHECK: bulk-wait-read-hides-writes.cu:[[@LINE+1]]
  CHECK_EQ(out[31], pattern(31));
}
