// A thread with nothing to copy still owes its .noinc arrival, which then has nothing to wait for.
//
// RULE: cpasync.mbarrier-arrive
// REQUIRES: sm_80+
// RUN: %launch %s --block 8 --arg buffer:64,fill=iota -D ARRIVERS=8
// RUN: %launch %s --block 8 --arg buffer:64,fill=iota -D ARRIVERS=5 --expect deadlock 2>&1 \
// RUN:   | FileCheck %s

#include "gpusem.cuh"
#include "gpusem/cp_async.cuh"

extern "C" __global__ void test(const unsigned *in) {
  __shared__ mbarrier loaded;
  __shared__ unsigned tile[5];
  if (thread_rank() == 0) {
    mbarrier_init(&loaded, 8);
    poison(tile, 5);
  }
  __syncthreads();

  if (thread_rank() < 5)
    cp_async<4>(&tile[thread_rank()], &in[8 + thread_rank()]);
  if (thread_rank() < ARRIVERS)
    cp_async_arrive_noinc(&loaded);
  // CHECK: cp-async-arrive-with-no-copy.cu:[[@LINE+1]]: deadlock
  mbarrier_wait(&loaded, 0);
  for (unsigned i = 0; i < 5; i++)
    CHECK_EQ(tile[i], 8 + i);
}
