// all, any and uni tell none, some and all of the lanes apart, also with a negated source.
//
// RULE: warp.vote-result
// REQUIRES: sm_80+
// RUN: %launch %s --block 32

#include "gpusem.cuh"

#define CHECK_VOTE(mode, source, expected)                                                         \
  do {                                                                                             \
    unsigned result;                                                                               \
    asm volatile("{ .reg .pred p, q; setp.ne.u32 p, %1, 0; "                                       \
                 "vote.sync." #mode ".pred q, " #source ", 0xffffffff; selp.u32 %0, 1, 0, q; }"    \
                 : "=r"(result)                                                                    \
                 : "r"(ayes >> lane_id() & 1));                                                    \
    CHECK_EQ(result, expected);                                                                    \
  } while (false)

extern "C" __global__ void test(unsigned *out) {
  const unsigned cases[] = {0, 0x80000000, 0x0ff00001, 0xfffffffe, all_lanes};

  for (unsigned ayes : cases) {
    bool none = ayes == 0, all = ayes == all_lanes;
    CHECK_VOTE(all, p, all);
    CHECK_VOTE(all, !p, none);
    CHECK_VOTE(any, p, !none);
    CHECK_VOTE(any, !p, !all);
    CHECK_VOTE(uni, p, none || all);
    CHECK_VOTE(uni, !p, none || all);
    CHECK_EQ(__ballot_sync(all_lanes, ayes >> lane_id() & 1), ayes);
  }
}
