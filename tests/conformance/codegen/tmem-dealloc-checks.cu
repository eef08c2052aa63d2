// Even a release build traps on freeing columns that are not held, or not where an allocation
// starts.
//
// RULE: tmem.dealloc-matches-alloc
// REQUIRES: nvdisasm
// DEFINE: %{sass} = %compile %s --build release --emit sass --arch
// RUN: %{sass} sm_100a -D FREE=1 | FileCheck %s
// RUN: %{sass} sm_100a -D FREE=0 | not FileCheck %s

#include "Inputs/tmem.cuh"

extern "C" __global__ void test(unsigned offset) {
  unsigned columns = allocate_columns();
  // CHECK-DAG: CALL{{.*}}guardrail_trap_unallocated_columns_being_dealloced
  // CHECK-DAG: CALL{{.*}}guardrail_trap_col_being_dealloced_not_returned_by_alloc
  if (FREE)
    free_columns(columns + offset);
}
