// A device-scope cuda::barrier in global memory passes data between CTAs, phase after phase.
//
// RULE: memory.release-acquire, memory.release-through-rmw
// REQUIRES: sm_90+
// The cluster makes sure that the CTAs run at the same time.
// RUN: %launch %s --kernel prepare --arg buffer:8 --arg buffer:32 --then test --cluster 4 --grid 4

#include "gpusem.cuh"
#include <cuda/barrier>

using grid_barrier = cuda::barrier<cuda::thread_scope_device>;

extern "C" __global__ void prepare(grid_barrier *bar, unsigned *words) {
  init(bar, 4);
}

extern "C" __global__ void test(grid_barrier *bar, unsigned *words) {
  unsigned value = pattern(blockIdx.x);
  for (unsigned round = 0; round < 3; round++) {
    unsigned *row = &words[round % 2 * 4];
    row[blockIdx.x] = value;
    bar->arrive_and_wait();
    value = row[(blockIdx.x + 1) % 4];
  }
  CHECK_EQ(value, pattern((blockIdx.x + 3) % 4));
}
