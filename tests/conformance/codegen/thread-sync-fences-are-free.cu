// The tcgen05 thread-sync fences become no fence instruction, so a GPU may not miss one that is
// left out.
//
// RULE: tcgen05.fence-pair-hands-over
// REQUIRES: nvdisasm
// DEFINE: %{sass} = %compile %s --build release --emit sass --arch
// RUN: %{sass} sm_100a -D FENCE=tcgen05.fence::before_thread_sync | FileCheck %s
// RUN: %{sass} sm_100a -D FENCE=fence.acq_rel.cta | not FileCheck %s

#include "Inputs/tmem.cuh"
#include "gpusem/text.cuh"

extern "C" __global__ void test(unsigned *out, unsigned address) {
  // CHECK: LDTM
  // CHECK-NOT: {{FENCE|MEMBAR|CCTL|UTC}}
  out[threadIdx.x] = load_column(address);
  asm volatile(TEXT(FENCE) ";" ::: "memory");
  // CHECK: BAR.SYNC
  // CHECK-NOT: {{FENCE|MEMBAR|CCTL|UTC}}
  __syncthreads();
  asm volatile("tcgen05.fence::after_thread_sync;" ::: "memory");
  // CHECK: STTM
  store_column(address, 0);
}
