// A bulk reduction into shared memory takes no floating-point type, and one into global memory
// has a maximum for f16 but not for f32.
//
// RULE: tma.reduce-types, tma.reduce-elementwise
// REQUIRES: sm_90+
// RUN: %launch %s --cluster 2 -D 'TO_PEER="add.u32"' -D 'TO_GLOBAL="max.f16"'
// RUN: %launch %s --cluster 2 -D 'TO_PEER="add.f32"' -D 'TO_GLOBAL="max.f16"' \
// RUN:   --expect rejected 2>&1 | FileCheck %s
// RUN: %launch %s --cluster 2 -D 'TO_PEER="add.u32"' -D 'TO_GLOBAL="max.f32"' \
// RUN:   --expect rejected 2>&1 | FileCheck %s
// CHECK: {{Arguments mismatch|Incorrect type '.f32'}} {{.*}}'cp.reduce.async.bulk'

#include "gpusem.cuh"
#include "gpusem/bulk_collective.cuh"

extern "C" __global__ void test(unsigned *out) {
  __shared__ mbarrier added;
  __shared__ alignas(16) unsigned words[4];
  // The sums are the f16 pairs (-1, 2 + i / 512).
  for (unsigned i = 0; i < 4; i++)
    words[i] = cluster_rank() == 0 ? 0xbc000000 : 0x4000 + i;
  mbarrier_init(&added, 1);
  fence_proxy_async();
  cluster_sync();

  if (cluster_rank() == 1) {
    bulk_reduce_to_peer(TO_PEER, map_shared(words, 0), words, 16, map_shared(&added, 0));
  } else {
    mbarrier_arrive_expect_tx(&added, 16);
    mbarrier_wait_cluster(&added, 0);
    bulk_reduce(TO_GLOBAL, out, words, 16);
    bulk_commit_group();
    bulk_wait_group();
    for (unsigned i = 0; i < 4; i++)
      CHECK_EQ(out[i], 0x4000 + i);
  }
  cluster_sync();
}
