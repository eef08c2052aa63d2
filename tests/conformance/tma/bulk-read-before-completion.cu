// A CTA barrier does not wait for a bulk load: each reader must see the phase end, or hear of it.
//
// RULE: tma.no-touch-in-flight, tma.load-credits-bytes
// REQUIRES: sm_90+
// RUN: %launch %s --block 64 --arg buffer:256,fill=iota -D WAIT_FIRST=1
// RUN: %launch %s --block 64 --arg buffer:256,fill=iota -D WAIT_FIRST=0 \
// RUN:   --expect undefined:tma.no-touch-in-flight %if model %{ 2>&1 | FileCheck %s %}

#include "gpusem.cuh"

extern "C" __global__ void test(const unsigned *in) {
  __shared__ mbarrier loaded;
  __shared__ alignas(16) unsigned tile[64];
  bool leader = block_leader();

  if (leader) {
    poison(tile, 64);
    fence_proxy_async();
    mbarrier_init(&loaded, 1);
    mbarrier_arrive_expect_tx(&loaded, sizeof tile);
    bulk_load(tile, in, sizeof tile, &loaded);
    if (WAIT_FIRST)
      mbarrier_wait(&loaded, 0);
  }
  __syncthreads();
  // CHECK: bulk-read-before-completion.cu:[[@LINE+1]]
  unsigned seen = tile[thread_rank()];
  mbarrier_wait(&loaded, 0);
  CHECK_EQ(seen, thread_rank());
}
