// A debug build checks the lane bits of a tensor-memory load against its warp; a release build does
// not.
//
// That is why a kernel that leaves them at 0 traps only under -G.
//
// RULE: tmem.lane-quarter
// REQUIRES: nvdisasm
// In CUDA 12.9, -G does not turn these checks on; only -g-tmem-access-check does.
// XFAIL: toolkit-12.9
// DEFINE: %{sass} = %compile %s --emit sass --arch sm_100a --build
// RUN: %{sass} debug | FileCheck %s
// RUN: %{sass} release -o %t
// RUN: not FileCheck %s < %t
// RUN: FileCheck %s --check-prefix BARE --implicit-check-not current_warp_owner_invalid < %t

#include "Inputs/tmem.cuh"

extern "C" __global__ void test(unsigned *out, unsigned offset) {
  unsigned columns = allocate_columns();
  // CHECK: 0x600000
  // CHECK: CALL{{.*}}guardrail_trap_current_warp_owner_invalid
  // CHECK: LDTM
  // BARE: LDTM
  out[threadIdx.x] = load_column(columns + offset);
  free_columns(columns);
}
