// A warp that has lost a thread can no longer store, though the other warps can.
//
// RULE: tmem.ld-st-whole-warp
// REQUIRES: tmem
// RUN: %launch %s --block 64 -D STORING_WARPS=1
// RUN: %launch %s --block 64 -D STORING_WARPS=2 --unbounded \
// RUN:   --expect undefined:tmem.ld-st-whole-warp %if model %{ 2>&1 | FileCheck %s %}

#include "gpusem.cuh"
#include "gpusem/tmem.cuh"

extern "C" __global__ void test(unsigned *out) {
  unsigned base = tmem_reserve();
  if (thread_rank() == 63)
    return;
  if (warp_rank() < STORING_WARPS)
    // CHECK: store-after-lane-exit.cu:[[@LINE+1]]: undefined
    tmem_write(own_quarter(base), pattern(own_lane(), 17));
  fence_before_thread_sync();
  __syncthreads();
  if (warp_rank() == 0) {
    fence_after_thread_sync();
    unsigned seen = tmem_read(base);
    tmem_dealloc(base, 32);
    CHECK_EQ(seen, pattern(lane_id(), 17));
  }
}
