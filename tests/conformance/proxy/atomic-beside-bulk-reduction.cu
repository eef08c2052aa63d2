// An ordinary atomic and a bulk reduction use different proxies, so they are not atomic with each
// other, though both are relaxed at GPU scope.
//
// RULE: tma.reduce-elementwise, tma.no-touch-in-flight, proxy.completion-implies-fence
// REQUIRES: sm_90+
// RUN: %launch %s -D WAIT_FIRST=1
// RUN: %launch %s -D WAIT_FIRST=0 --expect undefined:tma.no-touch-in-flight \
// RUN:   %if model %{ 2>&1 | FileCheck %s %}

#include "gpusem.cuh"
#include "gpusem/bulk_collective.cuh"

extern "C" __global__ void test(unsigned *out) {
  __shared__ alignas(16) unsigned share[4];
  fill_pattern(share, 4);
  fence_proxy_async();

  bulk_reduce("add.u32", out, share, sizeof share);
  bulk_commit_group();
  if (WAIT_FIRST)
    bulk_wait_group();
  // CHECK: atomic-beside-bulk-reduction.cu:[[@LINE+1]]
  fetch_add<scope::gpu>(&out[2], 7);
  bulk_wait_group();
  CHECK_EQ(out[2], pattern(2) + 7);
}
