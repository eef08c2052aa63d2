// Unlike an mma, an alloc can't be left to an elected thread.
// The ptxv probes report a hang.
//
// RULE: tmem.alloc-whole-warp
// REQUIRES: tmem
// RUN: %launch %s --block 32 -D ELECTED=0
// RUN: %launch %s --block 32 -D ELECTED=1 --unbounded --expect undefined:tmem.alloc-whole-warp \
// RUN:   %if model %{ 2>&1 | FileCheck %s %}

#include "gpusem.cuh"
#include "gpusem/tmem.cuh"

extern "C" __global__ void test(unsigned *out) {
  __shared__ unsigned slot;
  if (!ELECTED || elect())
    // CHECK: alloc-by-one-lane.cu:[[@LINE+1]]
    tmem_alloc(&slot, 32);
  tmem_sync();
  tmem_write(slot, pattern(lane_id(), 2));
  unsigned seen = tmem_read(slot);
  tmem_release(slot);
  CHECK_EQ(seen, pattern(lane_id(), 2));
}
