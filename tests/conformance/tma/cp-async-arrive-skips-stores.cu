// The arrival that follows a thread's copies does not publish its ordinary stores, so a tile that
// is padded by hand needs an ordinary arrival too. Padding by src-size needs none.
//
// RULE: cpasync.mbarrier-arrive, cpasync.zero-fill
// REQUIRES: sm_80+
// RUN: %launch %s --block 64 --arg buffer:64,fill=iota -D PAD_BY_STORE=0
// RUN: %launch %s --block 64 --arg buffer:64,fill=iota -D PAD_BY_STORE=1 --expect race \
// RUN:   %if model %{ 2>&1 | FileCheck %s %}

#include "gpusem.cuh"
#include "gpusem/cp_async.cuh"

extern "C" __global__ void test(const unsigned *in) {
  __shared__ mbarrier loaded;
  __shared__ unsigned tile[2];
  if (thread_rank() == 0) {
    mbarrier_init(&loaded, 1);
    poison(tile, 2);
  }
  __syncthreads();

  if (thread_rank() == 0) {
    if (PAD_BY_STORE)
      // CHECK: cp-async-arrive-skips-stores.cu:[[@LINE+1]]
      tile[1] = 0;
    else
      cp_async<4>(&tile[1], in, 0);
    cp_async<4>(&tile[0], &in[9]);
    cp_async_arrive_noinc(&loaded);
    cp_async_wait_all();
  } else if (thread_rank() == 32) {
    mbarrier_wait(&loaded, 0);
    CHECK_EQ(tile[0], 9);
    CHECK_EQ(tile[1], 0);
  }
}
