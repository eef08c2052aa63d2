// A writer's proxy fence for its own CTA's shared memory does not cover what it stored in a peer's.
//
// RULE: proxy.async-fence-space, proxy.async-needs-fence
// REQUIRES: sm_90+
// RUN: %launch %s --cluster 2 -D 'SPACE="cluster"'
// RUN: %launch %s --cluster 2 -D 'SPACE="cta"' --expect undefined:proxy.async-needs-fence \
// RUN:   %if model %{ 2>&1 | FileCheck %s %}

#include "gpusem.cuh"

extern "C" __global__ void test(unsigned *out) {
  __shared__ alignas(16) unsigned tile[4];
  poison(tile, 4);
  fence_proxy_async();
  cluster_sync();

  if (cluster_rank() == 1) {
    for (unsigned i = 0; i < 4; i++)
      cluster_store(map_shared(&tile[i], 0), pattern(i));
    asm volatile("fence.proxy.async.shared::" SPACE ";" ::: "memory");
  }
  cluster_sync();
  if (cluster_rank() == 0) {
    // CHECK: peer-store-then-bulk-store.cu:[[@LINE+1]]: undefined
    bulk_store(out, tile, sizeof tile);
    bulk_commit_group();
    bulk_wait_group();
    for (unsigned i = 0; i < 4; i++)
      CHECK_EQ(out[i], pattern(i));
  }
}
