// A waiter that never arrives sees what the arrivers wrote first, in shared and global memory.
//
// RULE: mbarrier.wait-acquires
// REQUIRES: sm_80+
// RUN: %launch %s --block 64
// RUN: %launch %s --block 64 --arch sm_80 --build jit

#include "gpusem.cuh"

extern "C" __global__ void test(unsigned *out) {
  __shared__ mbarrier written;
  __shared__ unsigned message[32];
  unsigned slot = threadIdx.x % 32;

  block_poison(message, 32);
  if (threadIdx.x == 0)
    mbarrier_init(&written, 32);
  __syncthreads();

  if (warp_rank() == 1) {
    __nanosleep(20000); // so that a wait which returned early would read poison
    message[slot] = pattern(slot, 1);
    out[slot] = pattern(slot, 2);
    mbarrier_arrive(&written);
  } else {
    mbarrier_wait(&written, 0);
    CHECK_EQ(message[slot], pattern(slot, 1));
    CHECK_EQ(out[slot], pattern(slot, 2));
  }
}
