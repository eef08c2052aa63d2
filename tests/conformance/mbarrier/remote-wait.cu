// A thread may wait through a mapped generic pointer only when that leads back to its own CTA.
//
// RULE: mbarrier.remote-no-wait
// REQUIRES: sm_90+
// RUN: %launch %s --cluster 2 -D OWNER=cluster_rank
// RUN: %launch %s --cluster 2 -D OWNER=next_rank --expect undefined:mbarrier.remote-no-wait

#include "gpusem.cuh"

__device__ bool test_wait_generic(mbarrier *bar, unsigned parity) {
  unsigned ended;
  asm volatile("{ .reg .pred p; mbarrier.test_wait.parity.acquire.cluster.b64 p, [%1], %2; "
               "selp.u32 %0, 1, 0, p; }"
               : "=r"(ended)
               : "l"(bar), "r"(parity)
               : "memory");
  return ended;
}

extern "C" __global__ void test(unsigned *out) {
  __shared__ mbarrier bar;

  // Only rank 1 ends its phase, so the answer tells whose barrier was asked.
  mbarrier_init(&bar, 1);
  if (cluster_rank() == 1)
    mbarrier_arrive<scope::cluster>(&bar);
  cluster_sync();
  bool ended = test_wait_generic(map_generic(&bar, OWNER()), 0);
  cluster_sync();
  CHECK_EQ(ended, OWNER() == 1);
}
