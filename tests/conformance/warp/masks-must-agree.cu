// Lanes that name each other with different masks never meet, even at one instruction.
//
// RULE: warp.collective-rendezvous
// REQUIRES: sm_80+
// RUN: %launch %s --block 32 -D UPPER_MASK=0xffffffff
// RUN: %launch %s --block 32 -D UPPER_MASK=0xffff0001 --unbounded --expect deadlock \
// RUN:   %if model %{ 2>&1 | FileCheck %s %}

#include "gpusem.cuh"

extern "C" __global__ void test(unsigned *out) {
  // The upper half names only the lanes that it needs: itself and the source.
  unsigned mask = lane_id() < 16 ? all_lanes : UPPER_MASK;

  // CHECK: masks-must-agree.cu:[[@LINE+1]]: deadlock: CTA (0,0,0) thread (0,0,0)
  unsigned broadcast = __shfl_sync(mask, pattern(lane_id()), 0);
  CHECK_EQ(broadcast, pattern(0));
}
