// A later allocation may not be larger than an earlier one, even if that has been freed.
//
// RULE: tmem.alloc-non-increasing
// REQUIRES: tmem
// RUN: %launch %s --block 32 -D SECOND=32
// RUN: %launch %s --block 32 -D SECOND=64
// RUN: %launch %s --block 32 -D SECOND=128 --unbounded \
// RUN:   --expect undefined:tmem.alloc-non-increasing %if model %{ 2>&1 | FileCheck %s %}

#include "gpusem.cuh"
#include "gpusem/tmem.cuh"

extern "C" __global__ void test(unsigned *out) {
  unsigned first = tmem_reserve(64);
  tmem_dealloc(first, 64);

  // CHECK: alloc-may-not-grow.cu:[[@LINE+1]]: undefined
  unsigned second = tmem_reserve(SECOND);
  tmem_write(second + SECOND - 1, pattern(lane_id()));
  unsigned last = tmem_read(second + SECOND - 1);
  tmem_release(second, SECOND);
  CHECK_EQ(last, pattern(lane_id()));
}
