// A cp.async source must be aligned to the size of the copy, not just to that of its elements.
//
// RULE: memory.natural-alignment
// REQUIRES: sm_80+
// RUN: %launch %s --arg buffer:64,fill=iota --arg u32:4
// RUN: %launch %s --arg buffer:64,fill=iota --arg u32:6 \
// RUN:   --expect undefined:memory.natural-alignment %if model %{ 2>&1 | FileCheck %s %}

#include "gpusem.cuh"
#include "gpusem/cp_async.cuh"

extern "C" __global__ void test(const unsigned *in, unsigned first) {
  __shared__ alignas(16) unsigned tile[4];
  poison(tile, 4);
  // CHECK: cp-async-alignment.cu:[[@LINE+1]]: undefined
  cp_async<16>(tile, &in[first]);
  cp_async_wait_all();
  for (unsigned i = 0; i < 4; i++)
    CHECK_EQ(tile[i], first + i);
}
