// No collective may get the first tile's mask from a lane of the second, as it does when the mask
// is not shifted.
//
// RULE: warp.caller-in-mask
// REQUIRES: sm_80+
// DEFINE: %{unshifted} = %launch %s --block 32 --unbounded \
// DEFINE:   --expect undefined:warp.caller-in-mask
// RUN: %launch %s --block 32 -D UNSHIFTED=0
// RUN: %{unshifted} -D UNSHIFTED=1
// RUN: %{unshifted} -D UNSHIFTED=2
// RUN: %{unshifted} -D UNSHIFTED=3
// RUN: %{unshifted} -D UNSHIFTED=4
// RUN: %{unshifted} -D UNSHIFTED=5

#include "gpusem.cuh"

extern "C" __global__ void test(unsigned *out) {
  unsigned lane = lane_id(), first = lane / 16 * 16, tile = 0xffffu << first;
  auto mask = [=](int collective) { return collective == UNSHIFTED ? 0xffff : tile; };

  CHECK_EQ(__shfl_sync(mask(1), pattern(lane), 3, 16), pattern(first + 3));
  CHECK_EQ(__ballot_sync(mask(2), lane % 2), tile & 0xaaaaaaaa);
  CHECK_EQ(__match_any_sync(mask(3), lane % 2), tile & 0x55555555u << lane % 2);
  CHECK_EQ(__reduce_max_sync(mask(4), lane), first + 15);
  out[lane] = pattern(lane);
  __syncwarp(mask(5));
  CHECK_EQ(out[lane ^ 15], pattern(lane ^ 15));
}
