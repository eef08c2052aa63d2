// Arrive and sync are not two halves of one barrier: a warp that does both counts twice.
//
// RULE: barrier.no-double-arrive
// REQUIRES: sm_80+
// RUN: %launch %s --block 96 -D ARRIVE_TOO=0
// RUN: %launch %s --block 96 -D ARRIVE_TOO=1 --unbounded \
// RUN:   --expect undefined:barrier.no-double-arrive

#include "gpusem.cuh"
#include "gpusem/named_barrier.cuh"

extern "C" __global__ void test(unsigned *out) {
  unsigned self = threadIdx.x;

  out[self] = pattern(self);
  if (ARRIVE_TOO && warp_rank() == 0)
    barrier_arrive(1, 96);
  barrier_sync(1, 96);
  CHECK_EQ(out[95 - self], pattern(95 - self));
}
