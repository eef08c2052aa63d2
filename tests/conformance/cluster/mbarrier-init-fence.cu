// fence.mbarrier_init and a relaxed cluster barrier are enough to hand a new barrier to a peer.
//
// RULE: memory.mbarrier-init-fence, mbarrier.remote-signal
// REQUIRES: sm_90+
// RUN: %launch %s --cluster 4

#include "gpusem.cuh"

extern "C" __global__ void test(unsigned *out) {
  __shared__ mbarrier written;

  mbarrier_init(&written, 1);
  fence_mbarrier_init();
  cluster_arrive_relaxed();
  cluster_wait();

  out[cluster_rank()] = pattern(cluster_rank());
  mbarrier_arrive(map_shared(&written, next_rank()));
  mbarrier_wait_cluster(&written, 0);
  CHECK_EQ(out[previous_rank()], pattern(previous_rank()));
  cluster_sync();
}
