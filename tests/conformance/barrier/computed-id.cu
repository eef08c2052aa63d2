// A barrier number that is worked out at run time must also stay below 16.
//
// RULE: barrier.id-in-register
// REQUIRES: sm_80+
// RUN: %launch %s --block 128 --arg buffer:512 --arg u32:14
// RUN: %launch %s --block 128 --arg buffer:512 --arg u32:15 --unbounded \
// RUN:   --expect undefined:barrier.id-in-register

#include "gpusem.cuh"
#include "gpusem/named_barrier.cuh"

extern "C" __global__ void test(unsigned *out, unsigned first_id) {
  unsigned self = threadIdx.x, partner = self ^ 32, group = self / 64;

  out[self] = pattern(self);
  barrier_sync(first_id + group, 64);
  CHECK_EQ(out[partner], pattern(partner));
}
