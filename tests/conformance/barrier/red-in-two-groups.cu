// Reductions on different barriers count only their own warps, and start each round from zero.
//
// RULE: barrier.red-result, barrier.sync-waits
// REQUIRES: sm_80+
// RUN: %launch %s --block 160

#include "gpusem.cuh"
#include "gpusem/named_barrier.cuh"

extern "C" __global__ void test(unsigned *out) {
  bool small = threadIdx.x < 64;
  unsigned id = small ? 1 : 2, threads = small ? 64 : 96;

  unsigned thirds = barrier_popc(id, threads, threadIdx.x % 3 == 0);
  unsigned tenths = barrier_popc(id, threads, threadIdx.x % 10 == 0);
  CHECK_EQ(thirds, small ? 22 : 32);
  CHECK_EQ(tenths, small ? 7 : 9);
}
