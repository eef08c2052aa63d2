// cuda::barrier tells its own CTA's shared memory from a peer's, and traps on an arrival there.
//
// RULE: dsmem.own-window, dsmem.mapa
// REQUIRES: sm_90+
// RUN: %launch %s --cluster 2 --arg u32:0
// From CUDA 13.2 on, CCCL checks this only if its assertions are on, and else makes a plain atomic.
// DEFINE: %{on-peer} = %launch %s --cluster 2 --arg u32:1 --expect
// RUN: %if toolkit-12 || toolkit-13.0 || toolkit-13.1 \
// RUN:   %{ %{on-peer} failure:CUDA_ERROR_LAUNCH_FAILED 2>&1 | FileCheck %s %} \
// RUN:   %else %{ %{on-peer} undefined:mbarrier.no-plain-access %}
// CHECK: gpusem: failure (CUDA_ERROR_LAUNCH_FAILED)

#include "gpusem.cuh"
#include "gpusem/cccl.cuh"
#include <cuda/barrier>

extern "C" __global__ void test(unsigned owner) {
  __shared__ cuda::barrier<cuda::thread_scope_block> bar;
  init(&bar, 1);
  cluster_sync();

  if (cluster_rank() == 0)
    (void)map_generic(&bar, owner)->arrive();
  cluster_sync();
  CHECK_EQ(mbarrier_test_wait(native(bar), 0), cluster_rank() == owner);
}
