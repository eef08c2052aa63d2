// Bulk reductions from several peers meet in one CTA's shared memory and credit its barrier.
//
// RULE: tma.reduce-elementwise, tma.load-credits-bytes
// REQUIRES: sm_90+
// RUN: %launch %s --cluster 4

#include "gpusem.cuh"
#include "gpusem/bulk_collective.cuh"

extern "C" __global__ void test(unsigned *out) {
  __shared__ mbarrier summed;
  __shared__ alignas(16) unsigned sums[32];
  fill_pattern(sums, 32, cluster_rank());
  fence_proxy_async();
  mbarrier_init(&summed, 1);
  cluster_sync();

  if (cluster_rank() > 0) {
    bulk_reduce_to_peer("add.u32", map_shared(sums, 0), sums, sizeof sums, map_shared(&summed, 0));
  } else {
    mbarrier_arrive_expect_tx(&summed, 3 * sizeof sums);
    mbarrier_wait_cluster(&summed, 0);
    for (unsigned i = 0; i < 32; i++)
      CHECK_EQ(sums[i], pattern(i, 0) + pattern(i, 1) + pattern(i, 2) + pattern(i, 3));
  }
  cluster_sync();
}
