// Without a proxy fence, an ordinary store may land after the bulk load that should replace it.
//
// RULE: proxy.async-needs-fence, proxy.completion-implies-fence
// REQUIRES: sm_90+
// RUN: %launch %s --arg buffer:128,fill=iota -D FENCE=1
// RUN: %launch %s --arg buffer:128,fill=iota -D FENCE=0 \
// RUN:   --expect undefined:proxy.async-needs-fence %if model %{ 2>&1 | FileCheck %s %}

#include "gpusem.cuh"

extern "C" __global__ void test(const unsigned *in) {
  __shared__ mbarrier loaded;
  __shared__ alignas(16) unsigned tile[32];
  mbarrier_init(&loaded, 1);

  poison(tile, 32);
  if (FENCE)
    fence_proxy_async_shared();
  mbarrier_arrive_expect_tx(&loaded, sizeof tile);
  // CHECK: store-then-bulk-overwrite.cu:[[@LINE+1]]: undefined
  bulk_load(tile, in, sizeof tile, &loaded);
  mbarrier_wait(&loaded, 0);
  for (unsigned i = 0; i < 32; i++)
    CHECK_EQ(tile[i], i);
}
