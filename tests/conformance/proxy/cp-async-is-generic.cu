// cp.async writes through the generic proxy, so a bulk store of its data needs a proxy fence.
// Data that a bulk load brought needs none.
//
// RULE: proxy.async-needs-fence
// REQUIRES: sm_90+
// RUN: %launch %s --arg buffer:64,fill=iota -D FENCE=1
// RUN: %launch %s --arg buffer:64,fill=iota -D FENCE=0 \
// RUN:   --expect undefined:proxy.async-needs-fence %if model %{ 2>&1 | FileCheck %s %}

#include "gpusem.cuh"
#include "gpusem/cp_async.cuh"

extern "C" __global__ void test(unsigned *words) {
  __shared__ mbarrier loaded;
  __shared__ alignas(16) unsigned by_cp_async[4], by_bulk_load[4];
  mbarrier_init(&loaded, 1);

  mbarrier_arrive_expect_tx(&loaded, 16);
  bulk_load(by_bulk_load, &words[0], 16, &loaded);
  mbarrier_wait(&loaded, 0);
  bulk_store(&words[8], by_bulk_load, 16);

  cp_async<16>(by_cp_async, &words[4]);
  cp_async_wait_all();
  if (FENCE)
    fence_proxy_async_shared();
  // CHECK: cp-async-is-generic.cu:[[@LINE+1]]: undefined
  bulk_store(&words[12], by_cp_async, 16);

  bulk_commit_group();
  bulk_wait_group();
  for (unsigned i = 0; i < 8; i++)
    CHECK_EQ(words[8 + i], i);
}
