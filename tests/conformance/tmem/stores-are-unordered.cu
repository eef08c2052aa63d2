// Two stores of one thread to the same cells may land in either order, unless a wait lies between.
//
// RULE: tcgen05.async-unordered, tmem.wait-st
// REQUIRES: tmem
// RUN: %launch %s --block 32 -D WAIT=1
// RUN: %launch %s --block 32 -D WAIT=0 --expect race %if model %{ 2>&1 | FileCheck %s %}

#include "gpusem.cuh"
#include "gpusem/tmem.cuh"

extern "C" __global__ void test(unsigned *out) {
  unsigned base = tmem_reserve();
  tmem_store(base, 0);
  if (WAIT)
    tmem_wait_store();
  // CHECK: stores-are-unordered.cu:[[@LINE+1]]
  tmem_write(base, pattern(lane_id(), 21));
  unsigned seen = tmem_read(base);
  tmem_release(base);
  CHECK_EQ(seen, pattern(lane_id(), 21));
}
