// Two copies may write one location only if the first is awaited before the second begins.
//
// RULE: cpasync.same-group-overlap
// REQUIRES: sm_80+
// RUN: %launch %s --arg buffer:64,fill=iota -D WAIT_BETWEEN=1
// RUN: %launch %s --arg buffer:64,fill=iota -D WAIT_BETWEEN=0 \
// RUN:   --expect undefined:cpasync.same-group-overlap %if model %{ 2>&1 | FileCheck %s %}

#include "gpusem.cuh"
#include "gpusem/cp_async.cuh"

extern "C" __global__ void test(const unsigned *in) {
  __shared__ alignas(16) unsigned tile[4];
  poison(tile, 4);

  cp_async<16>(tile, &in[4]);
  if (WAIT_BETWEEN)
    cp_async_wait_all();
  // CHECK: cp-async-same-group-overlap.cu:[[@LINE+1]]: undefined
  cp_async<4>(&tile[2], &in[15]);
  cp_async_wait_all();
  CHECK_EQ(tile[1], 5);
  CHECK_EQ(tile[2], 15);
}
