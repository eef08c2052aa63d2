// Ordinary stores reach a bulk store only through a proxy fence. Barriers and other fences won't do.
//
// RULE: proxy.async-needs-fence, proxy.async-fence-orders
// REQUIRES: sm_90+
// RUN: %launch %s --block 64 -D FENCE=fence_proxy_async
// RUN: %launch %s --block 64 -D FENCE=__threadfence --expect undefined:proxy.async-needs-fence \
// RUN:   %if model %{ 2>&1 | FileCheck %s %}

#include "gpusem.cuh"

extern "C" __global__ void test(unsigned *out) {
  __shared__ alignas(16) unsigned tile[64];

  block_fill_pattern(tile, 64);
  FENCE();
  __syncthreads();
  if (block_leader()) {
    // CHECK: shared-store-then-bulk-store.cu:[[@LINE+1]]: undefined
    bulk_store(out, tile, sizeof tile);
    bulk_commit_group();
    bulk_wait_group();
  }
  __syncthreads();
  CHECK_EQ(out[thread_rank()], pattern(thread_rank()));
}
