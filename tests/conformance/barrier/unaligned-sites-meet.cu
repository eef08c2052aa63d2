// Without .aligned, lanes can meet on a barrier from different instructions and loop iterations.
//
// RULE: barrier.sync-waits, barrier.publishes
// REQUIRES: sm_80+
// RUN: %launch %s --block 64

#include "gpusem.cuh"
#include "gpusem/named_barrier.cuh"

extern "C" __global__ void test(unsigned *out) {
  unsigned self = threadIdx.x, early = self % 3;

  // Everyone takes three rounds: some in the first loop, and the rest in the second.
  unsigned round = 0, seen = 0;
  for (; round < early; round++) {
    out[64 * round + self] = pattern(self, round);
    barrier_sync(1);
    seen += out[64 * round + 63 - self];
  }
  for (; round < 3; round++) {
    out[64 * round + self] = pattern(self, round);
    asm volatile("barrier.cta.sync 1;" ::: "memory");
    seen += out[64 * round + 63 - self];
  }
  CHECK_EQ(seen, pattern(63 - self, 0) + pattern(63 - self, 1) + pattern(63 - self, 2));
}
