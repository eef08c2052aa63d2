// The issuer's own proxy fence covers other threads' stores only if it comes after the barrier.
//
// RULE: proxy.async-needs-fence, proxy.async-fence-orders
// REQUIRES: sm_90+
// RUN: %launch %s --block 64 -D FENCE_AFTER_BARRIER=1
// RUN: %launch %s --block 64 -D FENCE_AFTER_BARRIER=0 --expect undefined:proxy.async-needs-fence \
// RUN:   %if model %{ 2>&1 | FileCheck %s %}

#include "gpusem.cuh"

extern "C" __global__ void test(unsigned *out) {
  __shared__ alignas(16) unsigned tile[64];
  bool leader = block_leader();

  block_fill_pattern(tile, 64);
  if (leader && !FENCE_AFTER_BARRIER)
    fence_proxy_async();
  __syncthreads();
  if (leader) {
    if (FENCE_AFTER_BARRIER)
      fence_proxy_async();
    // CHECK: fence-between-store-and-copy.cu:[[@LINE+1]]: undefined
    bulk_store(out, tile, sizeof tile);
    bulk_commit_group();
    bulk_wait_group();
    for (unsigned i = 0; i < 64; i++)
      CHECK_EQ(out[i], pattern(i));
  }
}
