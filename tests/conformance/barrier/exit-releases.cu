// A barrier stops waiting for lanes and warps that exit, even while others are already held by it.
//
// RULE: barrier.exit-releases
// REQUIRES: sm_80+
// RUN: %launch %s --block 128

#include "gpusem.cuh"
#include "gpusem/named_barrier.cuh"

extern "C" __global__ void test(unsigned *out) {
  unsigned self = threadIdx.x;

  // First a whole warp leaves, then part of one, then the rest of that and part of another.
  const unsigned survivors[] = {96, 70, 33};
  for (unsigned round = 0; round < 3; round++) {
    if (self >= survivors[round]) {
      __nanosleep(20000);
      return;
    }
    unsigned *row = out + 128 * round, opposite = survivors[round] - 1 - self;
    row[self] = pattern(self, round);
    barrier_sync(0);
    CHECK_EQ(row[opposite], pattern(opposite, round));
  }
}
