// The block's leader sets up a barrier and issues one bulk copy, which every thread then reads.
//
// RULE: elect.one-leader, elect.repeatable, tma.load-credits-bytes
// REQUIRES: sm_90+
// RUN: %launch %s --block 128
// RUN: %launch %s --block 5,4

#include "gpusem.cuh"

extern "C" __global__ void test(unsigned *out) {
  __shared__ mbarrier loaded;
  __shared__ alignas(128) unsigned tile[128];

  block_fill_pattern(out, 128);
  block_poison(tile, 128);
  if (block_leader())
    mbarrier_init(&loaded, 1);
  fence_proxy_async();
  __syncthreads();

  if (block_leader()) {
    mbarrier_arrive_expect_tx(&loaded, sizeof tile);
    bulk_load(tile, out, sizeof tile, &loaded);
  }
  mbarrier_wait(&loaded, 0);
  for (unsigned i = thread_rank(); i < 128; i += block_threads())
    CHECK_EQ(tile[127 - i], pattern(127 - i));
}
