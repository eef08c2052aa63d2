// A proxy fence for global memory is an instruction that the fence for shared memory does not
// include.
//
// RULE: proxy.async-fence-space
// REQUIRES: nvdisasm
// DEFINE: %{sass} = %compile %s --build release --emit sass --arch
// RUN: %{sass} sm_90a -D FENCE=fence_proxy_async_global | FileCheck %s
// RUN: %{sass} sm_121 -D FENCE=fence_proxy_async_global | FileCheck %s
// RUN: %{sass} sm_121 -D FENCE=fence_proxy_async_shared | not FileCheck %s

#include "gpusem.cuh"

extern "C" __global__ void test(unsigned *out) {
  __shared__ mbarrier loaded;
  __shared__ alignas(128) unsigned tile[256];
  // CHECK: STG
  out[threadIdx.x] = 1;
  // CHECK: FENCE.VIEW.ASYNC.G
  FENCE();
  // CHECK: UBLKCP
  bulk_load(tile, out, sizeof tile, &loaded);
}
