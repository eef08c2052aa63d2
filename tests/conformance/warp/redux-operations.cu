// Each redux operation folds just its mask's lanes, with its type's sign and a sum that wraps.
//
// RULE: warp.redux-result
// REQUIRES: sm_80+
// RUN: %launch %s --block 32 --arg u32:0xffffffff
// RUN: %launch %s --block 32 --arg u32:0x80402016

#include "gpusem.cuh"

// Of either sign, and with some bits that all lanes have and some that none has.
__device__ unsigned operand(unsigned lane) {
  return (pattern(lane) | 0x00000f00) & 0xfff0ffff;
}

extern "C" __global__ void test(unsigned mask) {
  unsigned sum = 0, all = ~0u, any = 0, odd = 0, low = ~0u, high = 0;
  int signed_low = 0x7fffffff, signed_high = -signed_low - 1;

  if (!(mask >> lane_id() & 1))
    return;
  for (unsigned rest = mask; rest != 0; rest &= rest - 1) {
    unsigned value = operand(__ffs(rest) - 1);
    sum += value;
    all &= value;
    any |= value;
    odd ^= value;
    low = min(low, value);
    high = max(high, value);
    signed_low = min(signed_low, int(value));
    signed_high = max(signed_high, int(value));
  }
  CHECK_TRUE(signed_low < 0 && signed_high > 0);

  unsigned own = operand(lane_id());
  CHECK_EQ(__reduce_add_sync(mask, own), sum);
  CHECK_EQ(__reduce_add_sync(mask, int(own)), int(sum));
  CHECK_EQ(__reduce_and_sync(mask, own), all);
  CHECK_EQ(__reduce_or_sync(mask, own), any);
  CHECK_EQ(__reduce_xor_sync(mask, own), odd);
  CHECK_EQ(__reduce_min_sync(mask, own), low);
  CHECK_EQ(__reduce_max_sync(mask, own), high);
  CHECK_EQ(__reduce_min_sync(mask, int(own)), signed_low);
  CHECK_EQ(__reduce_max_sync(mask, int(own)), signed_high);
}
