// Votes, matches and reductions leave out mask members that exit, also while the rest wait.
//
// RULE: warp.collective-rendezvous, warp.vote-result, warp.match-result, warp.redux-result
// REQUIRES: sm_80+
// RUN: %launch %s --block 32 --arg u32:0x00ffff00

#include "gpusem.cuh"

extern "C" __global__ void test(unsigned staying) {
  unsigned lane = lane_id();
  bool stays = staying >> lane & 1;
  int agree;

  if (!stays) {
    __nanosleep(20000);
    return;
  }
  CHECK_TRUE(__all_sync(all_lanes, lane >= 8));
  CHECK_TRUE(!__any_sync(all_lanes, lane >= 24));
  CHECK_TRUE(__uni_sync(all_lanes, lane < 24));
  CHECK_EQ(__match_all_sync(all_lanes, pattern(0), &agree), staying);
  CHECK_TRUE(agree);
  CHECK_EQ(__match_any_sync(all_lanes, lane / 16), lane < 16 ? 0x0000ff00 : 0x00ff0000);
  CHECK_EQ(__reduce_min_sync(all_lanes, lane), 8);
  CHECK_EQ(__reduce_add_sync(all_lanes, lane), 248);
}
