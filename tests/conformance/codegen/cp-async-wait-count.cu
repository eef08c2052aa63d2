// cp.async.wait_group 1 leaves the newest group in flight, so a pipeline keeps its overlap.
//
// REQUIRES: nvdisasm
// DEFINE: %{sass} = %compile %s --build release --emit sass --arch
// RUN: %{sass} sm_80 -D PENDING=1 | FileCheck %s
// RUN: %{sass} sm_121 -D PENDING=1 | FileCheck %s
// RUN: %{sass} sm_80 -D PENDING=0 | not FileCheck %s

#include "gpusem/cp_async.cuh"

extern "C" __global__ void test(unsigned *out) {
  __shared__ unsigned stages[2];
  // CHECK-COUNT-2: LDGDEPBAR
  for (unsigned i = 0; i < 2; i++) {
    cp_async<4>(&stages[i], &out[i]);
    cp_async_commit_group();
  }
  // CHECK: DEPBAR.LE SB{{[0-5]}}, 0x1
  cp_async_wait_group<PENDING>();
  // CHECK: LDS R{{[0-9]}}
  out[2] = stages[0];
  cp_async_wait_all();
}
