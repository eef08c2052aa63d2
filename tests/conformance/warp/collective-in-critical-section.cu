// Lanes of one warp can take turns by polling, but not if a lane votes with the others in its turn.
//
// RULE: warp.collective-rendezvous, memory.release-acquire
// REQUIRES: sm_80+
// RUN: %launch %s --block 2 -D VOTE_INSIDE=0
// RUN: %launch %s --block 2 -D VOTE_INSIDE=1 --expect deadlock 2>&1 | FileCheck %s

#include "gpusem.cuh"

extern "C" __global__ void test(unsigned *out) {
  unsigned *turn = out, *total = out + 1, lane = lane_id(), votes;

  // CHECK: in-critical-section.cu:[[@LINE+1]]: deadlock: CTA (0,0,0) thread (1,0,0)
  WAIT_UNTIL(load<scope::cta, order::acquire>(turn) == lane);
  unsigned before = *total;
  *total = before + pattern(lane);
  if (VOTE_INSIDE)
    votes = __ballot_sync(0b11, before == pattern(0));
  store<scope::cta, order::release>(turn, lane + 1);
  if (!VOTE_INSIDE)
    votes = __ballot_sync(0b11, before == pattern(0));
  CHECK_EQ(votes, 0b10);
}
