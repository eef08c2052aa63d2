// A lane may not run elect.sync with a mask that leaves it out.
//
// RULE: warp.caller-in-mask
// REQUIRES: sm_90+
// RUN: %launch %s --block 32 -D MASK=0xffffffff
// RUN: %launch %s --block 32 -D MASK=0x7fffffff --expect undefined:warp.caller-in-mask

#include "gpusem.cuh"

extern "C" __global__ void test(unsigned *out) {
  bool won = elect(MASK);
  CHECK_EQ(__popc(__ballot_sync(all_lanes, won)), 1);
}
