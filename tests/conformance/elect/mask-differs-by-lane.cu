// Groups that reach one elect.sync together, each with its own mask, get a leader each.
//
// RULE: elect.one-leader
// REQUIRES: sm_90+
// RUN: %launch %s --block 32

#include "gpusem.cuh"

extern "C" __global__ void test(unsigned *out) {
  unsigned group = 0xffu << lane_id() / 8 * 8;

  unsigned leaders = __ballot_sync(all_lanes, elect(group));
  CHECK_EQ(__popc(leaders), 4);
  CHECK_EQ(__popc(leaders & group), 1);
}
