// Committing a cp.async does not free its source: a store there must follow the wait.
//
// RULE: tma.no-touch-in-flight
// REQUIRES: sm_80+
// RUN: %launch %s --arg buffer:32,fill=iota -D WAIT_FIRST=1
// RUN: %launch %s --arg buffer:32,fill=iota -D WAIT_FIRST=0 \
// RUN:   --expect undefined:tma.no-touch-in-flight %if model %{ 2>&1 | FileCheck %s %}

#include "gpusem.cuh"
#include "gpusem/cp_async.cuh"

extern "C" __global__ void test(unsigned *words) {
  __shared__ alignas(16) unsigned saved[4];
  poison(saved, 4);

  cp_async<16>(saved, &words[4]);
  cp_async_commit_group();
  if (WAIT_FIRST)
    cp_async_wait_group();
  // CHECK: cp-async-source-in-flight.cu:[[@LINE+1]]
  words[6] = pattern(0);
  cp_async_wait_group();
  CHECK_EQ(saved[2], 6);
}
