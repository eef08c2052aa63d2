// A CTA that finds no tile to work on must leave before it allocates.
//
// RULE: tmem.dealloc-before-exit
// REQUIRES: tmem
// RUN: %launch %s --grid 3 --block 32 -D LEAVE_FIRST=1
// RUN: %launch %s --grid 3 --block 32 -D LEAVE_FIRST=0 \
// RUN:   --expect undefined:tmem.dealloc-before-exit %if model %{ 2>&1 | FileCheck %s %}

#include "gpusem.cuh"
#include "gpusem/tmem.cuh"

extern "C" __global__ void test(unsigned *out) {
  bool idle = blockIdx.x == 2;
  if (LEAVE_FIRST && idle)
    return;
  // CHECK: leak-in-idle-cta.cu:[[@LINE+1]]
  unsigned base = tmem_reserve();
  if (idle)
    return;
  tmem_write(base, pattern(lane_id(), blockIdx.x));
  unsigned seen = tmem_read(base);
  tmem_release(base);
  CHECK_EQ(seen, pattern(lane_id(), blockIdx.x));
}
