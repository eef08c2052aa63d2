// A warp's quarter follows from its linear thread number, which threadIdx.x is only in a flat
// block.
//
// RULE: tmem.lane-quarter
// REQUIRES: tmem
// RUN: %launch %s --block 64,2 -D 'THREAD=thread_rank()'
// RUN: %launch %s --block 128 -D THREAD=threadIdx.x
// RUN: %launch %s --block 64,2 -D THREAD=threadIdx.x --expect undefined:tmem.lane-quarter \
// RUN:   %if model %{ 2>&1 | FileCheck %s %}

#include "gpusem.cuh"
#include "gpusem/tmem.cuh"

extern "C" __global__ void test(unsigned *out) {
  unsigned base = tmem_reserve();
  tmem_write(own_quarter(base), pattern(own_lane(), 11));
  tmem_sync();
  // CHECK: lanes-in-a-2d-block.cu:[[@LINE+1]]: undefined
  unsigned seen = tmem_read(at_lane(base, THREAD / 32 * 32));
  tmem_release(base);
  CHECK_EQ(seen, pattern(own_lane(), 11));
}
