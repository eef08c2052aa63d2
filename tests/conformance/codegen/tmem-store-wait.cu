// tcgen05.wait::st is a fence after the store, which the assembler does not add by itself.
//
// RULE: tmem.wait-st
// REQUIRES: nvdisasm
// DEFINE: %{sass} = %compile %s --build release --emit sass --arch
// RUN: %{sass} sm_100a -D WAIT=1 | FileCheck %s
// RUN: %{sass} sm_100a -D WAIT=0 | not FileCheck %s

#include "Inputs/tmem.cuh"

extern "C" __global__ void test(unsigned *out, unsigned address) {
  // CHECK: STTM
  store_column(address, threadIdx.x);
  // CHECK: FENCE.VIEW.ASYNC.T
  if (WAIT)
    asm volatile("tcgen05.wait::st.sync.aligned;" ::: "memory");
  // CHECK: LDTM
  out[threadIdx.x] = load_column(address);
}
