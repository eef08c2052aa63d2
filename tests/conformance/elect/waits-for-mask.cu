// No lane leaves elect.sync before every lane of its mask has entered.
//
// RULE: elect.one-leader
// REQUIRES: sm_90+
// RUN: %launch %s --block 32 -D SIGNAL_FIRST=1
// RUN: %launch %s --block 32 -D SIGNAL_FIRST=0 --expect deadlock 2>&1 | FileCheck %s

#include "gpusem.cuh"

extern "C" __global__ void test(unsigned *out) {
  if (SIGNAL_FIRST && lane_id() == 0)
    store<scope::cta, order::relaxed>(out, pattern(0));
  if (lane_id() == 31) {
    // CHECK: waits-for-mask.cu:[[@LINE+1]]: deadlock: CTA (0,0,0) thread (31,0,0)
    WAIT_UNTIL(load<scope::cta, order::relaxed>(out) == pattern(0));
  }
  bool won = elect();
  if (!SIGNAL_FIRST && lane_id() == 0)
    store<scope::cta, order::relaxed>(out, pattern(0));
  CHECK_EQ(__popc(__ballot_sync(all_lanes, won)), 1);
}
