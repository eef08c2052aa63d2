// wait_all covers copies that were never committed, and wait_group 0 does not.
//
// RULE: cpasync.wait-group, tma.no-touch-in-flight
// REQUIRES: sm_80+
// RUN: %launch %s --arg buffer:64,fill=iota -D WAIT=cp_async_wait_all
// RUN: %launch %s --arg buffer:64,fill=iota -D WAIT=cp_async_wait_group \
// RUN:   --expect undefined:tma.no-touch-in-flight %if model %{ 2>&1 | FileCheck %s %}

#include "gpusem.cuh"
#include "gpusem/cp_async.cuh"

extern "C" __global__ void test(const unsigned *in) {
  __shared__ unsigned word;
  poison(&word);

  cp_async<4>(&word, &in[7]);
  WAIT();
  // CHECK: cp-async-uncommitted.cu:[[@LINE+1]]
  CHECK_EQ(word, 7);
}
