// cuda::ptx takes a peer's addresses as generic pointers, and they still name that peer.
//
// RULE: dsmem.st-async-signals, mbarrier.remote-signal, dsmem.getctarank
// REQUIRES: sm_90+
// RUN: %launch %s --cluster 3

#include "gpusem.cuh"
#include <cuda/ptx>

namespace ptx = cuda::ptx;

extern "C" __global__ void test(unsigned *out) {
  __shared__ cuda::std::uint64_t received;
  __shared__ alignas(16) unsigned inbox[4];
  poison(inbox, 4);
  ptx::mbarrier_init(&received, 1);
  ptx::barrier_cluster_arrive();
  ptx::barrier_cluster_wait();

  unsigned message[4];
  fill_pattern(message, 4, cluster_rank());
  auto *signal = map_generic(&received, next_rank());
  ptx::mbarrier_arrive_expect_tx(ptx::sem_release, ptx::scope_cluster, ptx::space_cluster, signal,
                                 sizeof message);
  ptx::st_async(map_generic(inbox, next_rank()), message, signal);
  WAIT_UNTIL(ptx::mbarrier_test_wait_parity(ptx::sem_acquire, ptx::scope_cluster, &received, 0));
  ptx::barrier_cluster_arrive();
  ptx::barrier_cluster_wait();

  CHECK_EQ(ptx::getctarank(ptx::space_cluster, signal), next_rank());
  for (unsigned i = 0; i < 4; i++)
    CHECK_EQ(inbox[i], pattern(i, previous_rank()));
}
