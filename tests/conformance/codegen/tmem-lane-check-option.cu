// ptxas's options turn the lane check on in a release build, and off in a debug build.
//
// RULE: tmem.lane-quarter
// REQUIRES: nvdisasm
// DEFINE: %{sass} = %compile %s --emit sass --arch sm_100a --build
// RUN: %{sass} release --ptxas=-g-tmem-access-check | FileCheck %s
// RUN: %{sass} release | not FileCheck %s
// CUDA 12.9 has no option to turn it off, since its -G does not turn it on.
// RUN: %if !toolkit-12 %{ %{sass} debug --ptxas=-gno-tmem-access-check | not FileCheck %s %}

#include "Inputs/tmem.cuh"

extern "C" __global__ void test(unsigned offset) {
  unsigned columns = allocate_columns();
  // CHECK: CALL{{.*}}guardrail_trap_current_warp_owner_invalid
  store_column(columns + offset, threadIdx.x);
  asm volatile("tcgen05.wait::st.sync.aligned;" ::: "memory");
  free_columns(columns);
}
