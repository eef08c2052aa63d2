// To read another thread's copy, the barrier must come after that thread's wait, not before it.
//
// RULE: tma.no-touch-in-flight, cpasync.wait-group
// REQUIRES: sm_80+
// RUN: %launch %s --block 64 --arg buffer:256,fill=iota -D WAIT_FIRST=1
// RUN: %launch %s --block 64 --arg buffer:256,fill=iota -D WAIT_FIRST=0 \
// RUN:   --expect undefined:tma.no-touch-in-flight %if model %{ 2>&1 | FileCheck %s %}

#include "gpusem.cuh"
#include "gpusem/cp_async.cuh"

extern "C" __global__ void test(const unsigned *in) {
  __shared__ unsigned tile[64];
  unsigned thread = thread_rank();
  poison(&tile[thread]);

  cp_async<4>(&tile[thread], &in[thread]);
  if (WAIT_FIRST)
    cp_async_wait_all();
  __syncthreads();
  cp_async_wait_all();
  // CHECK: cp-async-other-threads-copy.cu:[[@LINE+1]]
  CHECK_EQ(tile[63 - thread], 63 - thread);
}
