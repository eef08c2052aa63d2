// A warp that has no use for the result must still join a reduction by red, not by sync or arrive.
//
// RULE: barrier.red-not-mixed
// REQUIRES: sm_80+
// DEFINE: %{mixed} = --unbounded --expect undefined:barrier.red-not-mixed
// RUN: %launch %s --block 64 -D JOIN=abstain
// RUN: %launch %s --block 64 -D JOIN=barrier_sync %{mixed}
// RUN: %launch %s --block 64 -D JOIN=barrier_arrive %{mixed}

#include "gpusem.cuh"
#include "gpusem/named_barrier.cuh"

__device__ void abstain(unsigned id, unsigned threads) {
  barrier_popc(id, threads, false);
}

extern "C" __global__ void test(unsigned *out) {
  if (warp_rank() == 0)
    CHECK_EQ(barrier_popc(1, 64, threadIdx.x < 21), 21);
  else
    JOIN(1, 64);
}
