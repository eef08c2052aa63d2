// cp.async.mbarrier.arrive holds a phase open until the thread's copies are done, and is one of
// the expected arrivals only with .noinc.
//
// RULE: cpasync.mbarrier-arrive
// REQUIRES: sm_80+
// RUN: %launch %s --block 32 --arg buffer:128,fill=iota -D ARRIVE=cp_async_arrive -D COUNT=32
// RUN: %launch %s --block 32 --arg buffer:128,fill=iota -D ARRIVE=cp_async_arrive_noinc -D COUNT=64
// RUN: %launch %s --block 32 --arg buffer:128,fill=iota -D ARRIVE=cp_async_arrive -D COUNT=64 \
// RUN:   --expect deadlock 2>&1 | FileCheck %s

#include "gpusem.cuh"
#include "gpusem/cp_async.cuh"

extern "C" __global__ void test(const unsigned *in) {
  __shared__ mbarrier loaded;
  __shared__ unsigned tile[32];
  unsigned thread = thread_rank();
  poison(&tile[thread]);
  if (thread == 0)
    mbarrier_init(&loaded, COUNT);
  __syncthreads();

  cp_async<4>(&tile[thread], &in[thread]);
  ARRIVE(&loaded);
  mbarrier_arrive(&loaded);
  // CHECK: cp-async-mbarrier-arrive.cu:[[@LINE+1]]: deadlock
  mbarrier_wait(&loaded, 0);
  CHECK_EQ(tile[31 - thread], 31 - thread);
}
