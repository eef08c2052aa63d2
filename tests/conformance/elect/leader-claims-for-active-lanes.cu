// Whichever lanes happen to be active can elect one to claim tickets for all, and then shuffle the
// first ticket from the lane that elect.sync returned.
//
// RULE: elect.one-leader, warp.shfl-result
// REQUIRES: sm_90+
// RUN: %launch %s --block 64

#include "gpusem.cuh"

__device__ unsigned claim_ticket(unsigned *counter) {
  unsigned active = __activemask(), first = poison_word;
  election leader = elect_with_lane(active);
  if (leader.won)
    first = fetch_add<scope::cta>(counter, __popc(active));
  return __shfl_sync(active, first, leader.lane) + __popc(active & ((1u << lane_id()) - 1));
}

extern "C" __global__ void test(unsigned *out) {
  constexpr unsigned tickets = 42;
  unsigned *counter = out, *holders = out + 1;

  if (threadIdx.x % 3 != 0) {
    unsigned ticket = claim_ticket(counter);
    CHECK_TRUE(ticket < tickets);
    CHECK_EQ(fetch_add<scope::cta>(&holders[ticket], 1), 0);
  }
  __syncthreads();
  CHECK_EQ(*counter, tickets);
}
