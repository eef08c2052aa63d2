// Once the issuer has awaited a bulk store, an ordinary release passes its data to ordinary loads
// of another CTA, with no proxy fence. Before the wait, no fence does.
//
// RULE: proxy.completion-implies-fence, memory.causality-transitive, tma.no-touch-in-flight
// REQUIRES: sm_90+
// RUN: %launch %s --grid 2 -D WAIT_FIRST=1
// RUN: %launch %s --grid 2 -D WAIT_FIRST=0 --expect undefined:tma.no-touch-in-flight \
// RUN:   %if model %{ 2>&1 | FileCheck %s %}

#include "gpusem.cuh"

extern "C" __global__ void test(unsigned *out) {
  __shared__ alignas(16) unsigned tile[16];
  unsigned *flag = &out[64];
  if (blockIdx.x == 0) {
    fill_pattern(tile, 16);
    fence_proxy_async();
    bulk_store(out, tile, sizeof tile);
    bulk_commit_group();
    if (WAIT_FIRST)
      bulk_wait_group();
    else
      fence_proxy_async();
    store<scope::gpu, order::release>(flag, 1);
    bulk_wait_group();
  } else {
    WAIT_UNTIL(load<scope::gpu, order::acquire>(flag) == 1);
    for (unsigned i = 0; i < 16; i++)
      // CHECK: completion-reaches-other-ctas.cu:[[@LINE+1]]
      CHECK_EQ(out[i], pattern(i));
  }
}
