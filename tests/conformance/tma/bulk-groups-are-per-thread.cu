// Only the thread that issued a bulk store can commit it and wait for it.
//
// RULE: tma.bulk-wait-group, tma.no-touch-in-flight
// REQUIRES: sm_90+
// RUN: %launch %s --block 32 -D WAITER=0
// RUN: %launch %s --block 32 -D WAITER=1 --expect undefined:tma.no-touch-in-flight \
// RUN:   %if model %{ 2>&1 | FileCheck %s %}

#include "gpusem.cuh"

extern "C" __global__ void test(unsigned *out) {
  __shared__ alignas(16) unsigned tile[32];
  unsigned thread = thread_rank();
  block_fill_pattern(tile, 32);
  fence_proxy_async();
  __syncthreads();

  if (thread == 0)
    bulk_store(out, tile, sizeof tile);
  __syncthreads();
  if (thread == WAITER) {
    bulk_commit_group();
    bulk_wait_group();
  }
  __syncthreads();
  // CHECK: bulk-groups-are-per-thread.cu:[[@LINE+1]]
  unsigned seen = out[thread];
  bulk_commit_group();
  bulk_wait_group();
  CHECK_EQ(seen, pattern(thread));
}
