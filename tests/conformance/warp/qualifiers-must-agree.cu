// A redux.min in one branch does not meet a redux.max in the other.
//
// RULE: warp.collective-rendezvous, warp.redux-result
// REQUIRES: sm_80+
// RUN: %launch %s --block 32 -D ODD_REDUCE=__reduce_max_sync
// RUN: %launch %s --block 32 -D ODD_REDUCE=__reduce_min_sync --unbounded --expect deadlock \
// RUN:   %if model %{ 2>&1 | FileCheck %s %}

#include "gpusem.cuh"

extern "C" __global__ void test(unsigned *out) {
  unsigned lane = lane_id();

  if (lane % 2 == 0) {
    // CHECK: qualifiers-must-agree.cu:[[@LINE+1]]: deadlock: CTA (0,0,0) thread (0,0,0)
    CHECK_EQ(__reduce_max_sync(all_lanes, lane), 131);
  } else {
    // CHECK: qualifiers-must-agree.cu:[[@LINE+1]]: deadlock: CTA (0,0,0) thread (1,0,0)
    CHECK_EQ(ODD_REDUCE(all_lanes, 100 + lane), 131);
  }
}
