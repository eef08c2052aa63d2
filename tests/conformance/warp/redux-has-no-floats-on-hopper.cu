// Hopper has no redux of floats, so their maximum is taken over integers that sort the same way.
//
// RULE: warp.redux-result
// REQUIRES: sm_80+
// RUN: %launch %s --block 32 -D NATIVE=0
// RUN: %launch %s --block 32 -D NATIVE=1 --arch sm_90a --expect rejected 2>&1 | FileCheck %s
// CHECK: 'redux.f32' not supported on .target 'sm_90a'

#include "gpusem.cuh"

// Its own inverse.
__device__ int sortable(int bits) {
  return bits < 0 ? bits ^ 0x7fffffff : bits;
}

extern "C" __global__ void test(unsigned *out) {
  float value = -1.5f - (lane_id() + 9) % 32, highest;
#if NATIVE
  asm volatile("redux.sync.max.f32 %0, %1, 0xffffffff;" : "=f"(highest) : "f"(value));
#else
  highest = __int_as_float(sortable(__reduce_max_sync(all_lanes, sortable(__float_as_int(value)))));
#endif
  CHECK_EQ(highest, -1.5f);
}
