// wait_group 1 covers every bulk group but the newest, and cp.async groups are not counted.
//
// RULE: tma.bulk-wait-group, tma.no-touch-in-flight
// REQUIRES: sm_90+
// RUN: %launch %s -D COMMIT=bulk_commit_group
// RUN: %launch %s -D COMMIT=cp_async_commit_group --expect undefined:tma.no-touch-in-flight \
// RUN:   %if model %{ 2>&1 | FileCheck %s %}

#include "gpusem.cuh"
#include "gpusem/cp_async.cuh"

extern "C" __global__ void test(unsigned *out) {
  __shared__ alignas(16) unsigned tile[12];
  fill_pattern(tile, 12);
  fence_proxy_async();

  for (unsigned i = 0; i < 12; i += 4) {
    bulk_store(&out[i], &tile[i], 16);
    bulk_commit_group();
  }
  bulk_wait_group<1>();
  CHECK_EQ(out[0], pattern(0));
  CHECK_EQ(out[7], pattern(7));

  COMMIT();
  bulk_wait_group<1>();
  // CHECK: bulk-wait-group.cu:[[@LINE+1]]
  unsigned last = out[11];
  bulk_wait_group();
  CHECK_EQ(last, pattern(11));
}
