// Only a debug build checks that a tensor-memory access is to columns that exist and are allocated.
//
// RULE: tmem.access-allocated
// REQUIRES: nvdisasm
// In CUDA 12.9, -G does not turn these checks on; only -g-tmem-access-check does.
// XFAIL: toolkit-12.9
// DEFINE: %{sass} = %compile %s --emit sass --arch sm_100a --build
// RUN: %{sass} debug | FileCheck %s
// RUN: %{sass} release -o %t
// RUN: not FileCheck %s < %t
// RUN: FileCheck %s --check-prefix BARE < %t

#include "Inputs/tmem.cuh"

extern "C" __global__ void test(unsigned *out, unsigned offset) {
  unsigned columns = allocate_columns();
  // CHECK-DAG: CALL{{.*}}guardrail_trap_access_out_of_physical_bounds
  // CHECK-DAG: CALL{{.*}}guardrail_trap_unallocated_columns_access
  // BARE-NOT: {{out_of_physical_bounds|unallocated_columns_access}}
  out[threadIdx.x] = load_column(columns + offset);
  free_columns(columns);
}
