// Both ends of a bulk copy must lie on a 16-byte boundary, and need no more than that.
//
// RULE: tma.bulk-alignment
// REQUIRES: sm_90+
// RUN: %launch %s --arg buffer:256,fill=iota -D TO=4 -D FROM=12
// RUN: %launch %s --arg buffer:256,fill=iota -D TO=2 -D FROM=12 \
// RUN:   --expect undefined:tma.bulk-alignment %if model %{ 2>&1 | FileCheck %s %}
// RUN: %launch %s --arg buffer:256,fill=iota -D TO=4 -D FROM=14 \
// RUN:   --expect undefined:tma.bulk-alignment %if model %{ 2>&1 | FileCheck %s %}

#include "gpusem.cuh"

extern "C" __global__ void test(const unsigned *in) {
  __shared__ mbarrier loaded;
  __shared__ alignas(128) unsigned tile[16];
  poison(tile, 16);
  fence_proxy_async();
  mbarrier_init(&loaded, 1);

  mbarrier_arrive_expect_tx(&loaded, 32);
  // CHECK: bulk-alignment.cu:[[@LINE+1]]: undefined: {{.*}}16
  bulk_load(&tile[TO], &in[FROM], 32, &loaded);
  mbarrier_wait(&loaded, 0);
  for (unsigned i = 0; i < 16; i++)
    CHECK_EQ(tile[i], i >= TO && i < TO + 8 ? i - TO + FROM : poison_word);
}
