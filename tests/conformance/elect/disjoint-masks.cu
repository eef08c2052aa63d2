// The two sides of a divergent branch each elect a leader of their own.
//
// RULE: elect.one-leader
// REQUIRES: sm_90+
// RUN: %launch %s --block 32 -D GROUP=0x0000ffffu
// RUN: %launch %s --block 32 -D GROUP=0x24924924u

#include "gpusem.cuh"

extern "C" __global__ void test(unsigned *out) {
  if (GROUP >> lane_id() & 1) {
    if (elect(GROUP))
      fetch_add<scope::cta>(&out[0], 1);
  } else {
    if (elect(~GROUP))
      atomicOr(&out[1], 1u << lane_id());
  }
  __syncwarp();
  CHECK_EQ(out[0], 1);
  CHECK_EQ(__popc(out[1]), 1);
}
