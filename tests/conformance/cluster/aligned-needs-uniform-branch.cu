// Warps may run different copies of an aligned cluster arrive, but the lanes of one warp may not.
//
// RULE: cluster.barrier-aligned
// REQUIRES: sm_90+
// RUN: %launch %s --cluster 2 --block 64 -D WRITERS=32
// RUN: %launch %s --cluster 2 --block 64 -D WRITERS=16 --unbounded \
// RUN:   --expect undefined:cluster.barrier-aligned

#include "gpusem.cuh"

extern "C" __global__ void test(unsigned *out) {
  if (threadIdx.x < WRITERS) {
    out[32 * cluster_rank() + threadIdx.x] = pattern(threadIdx.x, cluster_rank());
    cluster_arrive_aligned();
  } else {
    // Spelled differently, so that the compiler can't merge the two.
    asm volatile("barrier.cluster.arrive.release.aligned;" ::: "memory");
  }
  cluster_wait();
  unsigned slot = threadIdx.x % WRITERS;
  CHECK_EQ(out[32 * next_rank() + slot], pattern(slot, next_rank()));
}
