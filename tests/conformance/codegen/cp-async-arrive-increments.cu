// On sm_80, cp.async.mbarrier.arrive first raises the pending count, and `.noinc` omits just that.
//
// REQUIRES: nvdisasm
// DEFINE: %{sass} = %compile %s --build release --emit sass --arch
// RUN: %{sass} sm_80 -D ARRIVE=cp_async_arrive | FileCheck %s
// RUN: %{sass} sm_80 -D ARRIVE=cp_async_arrive_noinc | not FileCheck %s

#include "gpusem/cp_async.cuh"

extern "C" __global__ void test(unsigned *out) {
  __shared__ mbarrier bar;
  __shared__ unsigned word;
  cp_async<4>(&word, out);
  // CHECK: ATOMS.ADD
  // CHECK: ARRIVES.LDGSTSBAR
  ARRIVE(&bar);
}
