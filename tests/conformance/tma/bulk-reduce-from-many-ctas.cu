// Bulk reductions from different CTAs are atomic with one another, and bulk stores are not.
//
// RULE: tma.reduce-elementwise, tma.no-touch-in-flight
// REQUIRES: sm_90+
// RUN: %launch %s --grid 4 -D REDUCE=1 --then check --grid 1
// RUN: %launch %s --grid 4 -D REDUCE=0 --then check --grid 1 \
// RUN:   --expect undefined:tma.no-touch-in-flight %if model %{ 2>&1 | FileCheck %s %}

#include "gpusem.cuh"
#include "gpusem/bulk_collective.cuh"

extern "C" __global__ void test(unsigned *out) {
  __shared__ alignas(16) unsigned share[32];
  fill_pattern(share, 32, blockIdx.x);
  fence_proxy_async();

  if (REDUCE || blockIdx.x > 0)
    bulk_reduce("add.u32", out, share, sizeof share);
  else
    // CHECK: bulk-reduce-from-many-ctas.cu:[[@LINE+1]]
    bulk_store(out, share, sizeof share);
  bulk_commit_group();
  bulk_wait_group_read();
}

extern "C" __global__ void check(unsigned *out) {
  for (unsigned i = 0; i < 32; i++)
    CHECK_EQ(out[i], pattern(i, 0) + pattern(i, 1) + pattern(i, 2) + pattern(i, 3));
}
