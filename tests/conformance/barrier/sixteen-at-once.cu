// All sixteen barriers can be in use at once, each chosen by a register for its own pair of warps.
//
// RULE: barrier.sync-waits, barrier.publishes
// REQUIRES: sm_80+
// RUN: %launch %s --block 1024

#include "gpusem.cuh"
#include "gpusem/named_barrier.cuh"

extern "C" __global__ void test(unsigned *out) {
  unsigned self = threadIdx.x, partner = self ^ 512, pair = warp_rank() % 16;

  // The second warps come late and last pair first, so that all the first ones wait together.
  if (self >= 512)
    __nanosleep(2000 * (16 - pair));
  out[self] = pattern(self);
  barrier_sync(pair, 64);
  CHECK_EQ(out[partner], pattern(partner));
}
