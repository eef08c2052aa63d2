// The warp that allocated all 128 lanes still can't walk through them.
//
// RULE: tmem.lane-quarter
// REQUIRES: tmem
// RUN: %launch %s --block 128 -D READERS=4
// RUN: %launch %s --block 128 -D READERS=1 --expect undefined:tmem.lane-quarter \
// RUN:   %if model %{ 2>&1 | FileCheck %s %}

#include "gpusem.cuh"
#include "gpusem/tmem.cuh"

extern "C" __global__ void test(unsigned *out) {
  unsigned base = tmem_reserve();
  tmem_write(own_quarter(base), pattern(own_lane(), 12));
  tmem_sync();
  if (warp_rank() < READERS)
    for (unsigned first = 32 * warp_rank(); first < 128; first += 32 * READERS)
      // CHECK: lanes-out-of-one-warps-reach.cu:[[@LINE+1]]: undefined
      out[first + lane_id()] = tmem_read(at_lane(base, first));
  tmem_release(base);
  CHECK_EQ(out[own_lane()], pattern(own_lane(), 12));
}
