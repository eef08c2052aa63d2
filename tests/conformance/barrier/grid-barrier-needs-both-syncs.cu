// One thread can cross a grid barrier for its CTA only with a CTA barrier on each side of it.
//
// RULE: barrier.publishes, memory.causality-transitive
// REQUIRES: sm_80+
// RUN: %launch %s --grid 2 --block 64 -D BEFORE=1 -D AFTER=1
// RUN: %launch %s --grid 2 --block 64 -D BEFORE=0 -D AFTER=1 --expect race
// RUN: %launch %s --grid 2 --block 64 -D BEFORE=1 -D AFTER=0 --expect race

#include "gpusem.cuh"

extern "C" __global__ void test(unsigned *out) {
  unsigned *arrived = out + 128, self = 64 * blockIdx.x + threadIdx.x;

  out[self] = pattern(self);
  if (BEFORE)
    __syncthreads();
  if (threadIdx.x == 0) {
    fetch_add<scope::gpu, order::release>(arrived, 1);
    WAIT_UNTIL(load<scope::gpu, order::acquire>(arrived) == 2);
  }
  if (AFTER)
    __syncthreads();
  CHECK_EQ(out[127 - self], pattern(127 - self));
}
