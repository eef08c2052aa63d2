// An allocation of tensor memory sleeps and tries again, so one that can't be met hangs with no
// error.
//
// RULE: tmem.alloc-blocks
// REQUIRES: nvdisasm
// DEFINE: %{sass} = %compile %s --build release --emit sass --arch
// RUN: %{sass} sm_100a -D ALLOCATE=1 | FileCheck %s
// RUN: %{sass} sm_100a -D ALLOCATE=0 | not FileCheck %s

#include "Inputs/tmem.cuh"

extern "C" __global__ void test(unsigned given) {
  // CHECK: UTCATOMSWS.FIND_AND_SET
  // CHECK: [[AGAIN:\.L_x_[0-9]+]]:
  // CHECK: NANOSLEEP
  // CHECK: UTCATOMSWS.FIND_AND_SET
  // CHECK: BRA{{.*}}([[AGAIN]])
  free_columns(ALLOCATE ? allocate_columns() : given);
}
