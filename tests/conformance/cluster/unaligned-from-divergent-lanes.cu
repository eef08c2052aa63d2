// Without .aligned, the lanes of a warp may enter the cluster barrier from different branches.
//
// RULE: cluster.barrier-aligned, cluster.barrier-publishes
// REQUIRES: sm_90+
// RUN: %launch %s --cluster 2 --block 32

#include "gpusem.cuh"

extern "C" __global__ void test(unsigned *out) {
  unsigned lane = lane_id();
  unsigned *own = out + 32 * cluster_rank(), *peer = out + 32 * next_rank();

  if (lane % 2 == 0) {
    own[lane] = pattern(lane, cluster_rank());
    cluster_sync();
    CHECK_EQ(peer[lane + 1], ~pattern(lane + 1, next_rank()));
  } else {
    __nanosleep(20000); // so that the even lanes come first
    own[lane] = ~pattern(lane, cluster_rank());
    // Spelled differently, so that the compiler can't merge the two.
    asm volatile("barrier.cluster.arrive.release; barrier.cluster.wait.acquire;" ::: "memory");
    CHECK_EQ(peer[lane - 1], pattern(lane - 1, next_rank()));
  }
}
