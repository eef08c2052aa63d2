// One differing member makes match.all give 0 to everyone, and one outside the mask has no say.
//
// RULE: warp.match-result
// REQUIRES: sm_80+
// RUN: %launch %s --block 32

#include "gpusem.cuh"

extern "C" __global__ void test(unsigned *out) {
  for (unsigned dissenter = 0; dissenter < 32; dissenter += 31) {
    bool dissents = lane_id() == dissenter;
    unsigned long long value = pattern(0) + (dissents ? 1ull << 40 : 0);
    int agree;

    CHECK_EQ(__match_all_sync(all_lanes, value, &agree), 0);
    CHECK_EQ(agree, 0);
    if (!dissents) {
      unsigned others = ~(1u << dissenter);
      CHECK_EQ(__match_all_sync(others, value, &agree), others);
      CHECK_EQ(agree, 1);
    }
  }
}
