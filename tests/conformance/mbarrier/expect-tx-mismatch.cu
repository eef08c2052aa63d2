// A phase stays open when the announced byte count differs from the bytes delivered, either way.
//
// RULE: mbarrier.phase-needs-zero-tx, tma.load-credits-bytes
// REQUIRES: sm_90+
// RUN: %launch %s -D SKEW=0
// RUN: %launch %s -D SKEW=16  --expect deadlock 2>&1 | FileCheck %s
// RUN: %launch %s -D SKEW=-16 --expect deadlock 2>&1 | FileCheck %s

#include "gpusem.cuh"

extern "C" __global__ void test(unsigned *out) {
  __shared__ mbarrier loaded;
  __shared__ alignas(128) unsigned tile[256];

  fill_pattern(out, 256);
  poison(tile, 256);
  mbarrier_init(&loaded, 1);
  fence_proxy_async();

  mbarrier_arrive_expect_tx(&loaded, sizeof tile + SKEW);
  bulk_load(tile, out, sizeof tile, &loaded);
  // CHECK: expect-tx-mismatch.cu:[[@LINE+1]]: deadlock: CTA (0,0,0) thread (0,0,0)
  mbarrier_wait(&loaded, 0);
  for (unsigned i = 0; i < 256; i++)
    CHECK_EQ(tile[i], pattern(i));
}
