// A ballot has 0 for lanes outside its mask, so its complement is not the set of those who said no.
//
// RULE: warp.vote-result
// REQUIRES: sm_80+
// RUN: %launch %s --block 32 -D COMPLEMENT=0
// RUN: %launch %s --block 32 -D COMPLEMENT=1 --expect failure 2>&1 | FileCheck %s

#include "gpusem.cuh"

extern "C" __global__ void test(unsigned *out) {
  constexpr unsigned members = 0x00000ff0;
  unsigned lane = lane_id();

  if (members >> lane & 1) {
    bool keep = lane % 4 != 0;
    unsigned dropped = COMPLEMENT ? ~__ballot_sync(members, keep) : __ballot_sync(members, !keep);
    if (lane == 4) {
      // CHECK: ballot-zero-outside-mask.cu:[[@LINE+2]]: failure: CTA (0,0,0) thread (4,0,0)
      // CHECK-SAME: expected 272 (0x110), actual 4294963487 (0xfffff11f)
      CHECK_EQ(dropped, 0x110);
    }
  }
}
