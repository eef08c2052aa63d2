// One phase can gather a bulk copy, a peer's st.async, a cp.async and an ordinary store.
//
// RULE: mbarrier.phase-needs-zero-tx, mbarrier.wait-acquires, cpasync.mbarrier-arrive
// REQUIRES: sm_90+
// RUN: %launch %s --cluster 2 --block 3 --arg buffer:64,fill=iota

#include "gpusem.cuh"
#include "gpusem/cp_async.cuh"

extern "C" __global__ void test(const unsigned *in) {
  __shared__ mbarrier ready;
  __shared__ alignas(16) unsigned words[7];

  if (threadIdx.x == 0) {
    poison(words, 7);
    mbarrier_init(&ready, 3);
    fence_proxy_async();
  }
  cluster_sync();

  if (threadIdx.x == 0) {
    mbarrier_arrive_expect_tx<scope::cluster>(&ready, 16 + 4);
    bulk_load(words, &in[8], 16, &ready);
    st_async(map_shared(&words[4], next_rank()), 12u, map_shared(&ready, next_rank()));
  } else if (threadIdx.x == 1) {
    cp_async<4>(&words[5], &in[13]);
    cp_async_arrive_noinc(&ready);
  } else {
    words[6] = 14;
    mbarrier_arrive<scope::cluster>(&ready);
  }

  mbarrier_wait_cluster(&ready, 0);
  for (unsigned i = 0; i < 7; i++)
    CHECK_EQ(words[i], 8 + i);
  cluster_sync();
}
