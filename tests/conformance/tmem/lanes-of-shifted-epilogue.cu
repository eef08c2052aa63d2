// An epilogue of warps 2 to 5 covers all lanes, but its first warp has the third quarter.
//
// RULE: tmem.lane-quarter
// REQUIRES: tmem
// RUN: %launch %s --block 192 -D COUNT_FROM=0
// RUN: %launch %s --block 192 -D COUNT_FROM=2 --expect undefined:tmem.lane-quarter \
// RUN:   %if model %{ 2>&1 | FileCheck %s %}

#include "gpusem.cuh"
#include "gpusem/tmem.cuh"

extern "C" __global__ void test(unsigned *out) {
  unsigned base = tmem_reserve();
  if (warp_rank() < 4)
    tmem_write(own_quarter(base), pattern(own_lane(), 10));
  tmem_sync();
  if (warp_rank() >= 2) {
    unsigned first = (warp_rank() - COUNT_FROM) % 4 * 32;
    // CHECK: lanes-of-shifted-epilogue.cu:[[@LINE+1]]: undefined
    out[first + lane_id()] = tmem_read(at_lane(base, first));
  }
  tmem_release(base);
  CHECK_EQ(out[own_lane()], pattern(own_lane(), 10));
}
