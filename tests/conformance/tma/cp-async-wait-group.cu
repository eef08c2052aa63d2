// wait_group N covers all groups but the newest N, and an empty group counts as one of them.
//
// RULE: cpasync.wait-group, tma.no-touch-in-flight
// REQUIRES: sm_80+
// RUN: %launch %s --arg buffer:64,fill=iota -D EMPTY_GROUP=1
// RUN: %launch %s --arg buffer:64,fill=iota -D EMPTY_GROUP=0 \
// RUN:   --expect undefined:tma.no-touch-in-flight %if model %{ 2>&1 | FileCheck %s %}

#include "gpusem.cuh"
#include "gpusem/cp_async.cuh"

extern "C" __global__ void test(const unsigned *in) {
  __shared__ unsigned stages[3];
  poison(stages, 3);

  // The end of a pipeline: with nothing left to fetch, it must go on committing.
  cp_async<4>(&stages[0], &in[10]);
  cp_async_commit_group();
  cp_async<4>(&stages[1], &in[11]);
  cp_async_commit_group();
  cp_async_wait_group<1>();
  CHECK_EQ(stages[0], 10);

  if (EMPTY_GROUP)
    cp_async_commit_group();
  cp_async_wait_group<1>();
  // CHECK: cp-async-wait-group.cu:[[@LINE+1]]
  CHECK_EQ(stages[1], 11);
}
