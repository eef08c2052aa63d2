// A proxy fence that names shared memory waits only within the CTA; one with no space is GPU-wide.
//
// RULE: proxy.async-fence-space
// REQUIRES: nvdisasm
// DEFINE: %{sass} = %compile %s --build release --emit sass --arch
// RUN: %{sass} sm_90a -D FENCE=fence_proxy_async_shared | FileCheck %s
// RUN: %{sass} sm_100a -D FENCE=fence_proxy_async_shared | FileCheck %s
// RUN: %{sass} sm_120a -D FENCE=fence_proxy_async_shared | FileCheck %s
// RUN: %{sass} sm_90a -D FENCE=fence_proxy_async | not FileCheck %s

#include "gpusem.cuh"

extern "C" __global__ void test(unsigned *out) {
  __shared__ alignas(128) unsigned tile[32];
  // CHECK: STS
  tile[threadIdx.x] = 1;
  // CHECK-NOT: MEMBAR.ALL.GPU
  // CHECK: FENCE.VIEW.ASYNC.S
  FENCE();
  // CHECK: UBLKCP
  bulk_store(out, tile, sizeof tile);
}
