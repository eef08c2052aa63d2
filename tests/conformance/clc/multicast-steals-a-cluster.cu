// A multicast request cancels a whole cluster, and tells every CTA of the asking one its first CTA.
//
// RULE: clc.response, clc.cancel-unique
// REQUIRES: clc, sm_90a+
// RUN: %launch %s --grid 400 --cluster 2 --smem 90000 --then verify

#include "gpusem.cuh"
#include "gpusem/clc.cuh"

extern "C" __global__ void test(unsigned *out) {
  __shared__ clc_answer answer;
  __shared__ mbarrier answered;
  mbarrier_init(&answered, 1);
  unsigned first = blockIdx.x - cluster_rank();
  for (unsigned round = 0;; round++) {
    CHECK_TRUE(first % 2 == 0 && first < gridDim.x);
    CHECK_EQ(atomicAdd(&out[first + cluster_rank()], 1), 0);
    mbarrier_arrive_expect_tx(&answered, sizeof answer);
    fence_proxy_async();
    cluster_sync();
    if (cluster_rank() == 0)
      clc_try_cancel_multicast(&answer, &answered);
    mbarrier_wait_cluster(&answered, round % 2);
    if (!clc_is_canceled(answer))
      break;
    first = clc_first_cta(answer).x;
  }
  cluster_sync();
}

extern "C" __global__ void verify(unsigned *out) {
  CHECK_EQ(out[blockIdx.x], 1);
}
