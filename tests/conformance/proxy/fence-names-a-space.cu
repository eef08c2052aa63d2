// Stores to global memory need a proxy fence that covers global memory before a bulk load of them.
//
// RULE: proxy.async-fence-space, proxy.async-needs-fence
// REQUIRES: sm_90+
// RUN: %launch %s -D FENCE=fence_proxy_async
// RUN: %launch %s -D FENCE=fence_proxy_async_global
// RUN: %launch %s -D FENCE=fence_proxy_async_shared --expect undefined:proxy.async-needs-fence \
// RUN:   %if model %{ 2>&1 | FileCheck %s %}

#include "gpusem.cuh"

extern "C" __global__ void test(unsigned *out) {
  __shared__ mbarrier loaded;
  __shared__ alignas(16) unsigned tile[32];
  poison(tile, 32);
  fence_proxy_async_shared();
  mbarrier_init(&loaded, 1);

  fill_pattern(out, 32);
  FENCE();
  mbarrier_arrive_expect_tx(&loaded, sizeof tile);
  // CHECK: fence-names-a-space.cu:[[@LINE+1]]: undefined
  bulk_load(tile, out, sizeof tile, &loaded);
  mbarrier_wait(&loaded, 0);
  for (unsigned i = 0; i < 32; i++)
    CHECK_EQ(tile[i], pattern(i));
}
