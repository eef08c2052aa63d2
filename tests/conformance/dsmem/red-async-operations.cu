// Each red.async operation gives its own result, with the signedness and width of its type.
//
// RULE: dsmem.red-async-signals
// REQUIRES: sm_90+
// RUN: %launch %s --cluster 2

#include "gpusem.cuh"

extern "C" __global__ void test(unsigned *out) {
  __shared__ mbarrier reduced;
  __shared__ unsigned words[9];
  __shared__ int signed_words[2];
  __shared__ unsigned long long wide;

  for (unsigned &word : words)
    word = 0x3c;
  signed_words[0] = signed_words[1] = 0x3c;
  wide = 0x1ffffffff;
  mbarrier_init(&reduced, 1);
  mbarrier_arrive_expect_tx(&reduced, sizeof words + sizeof signed_words + sizeof wide);
  cluster_sync();

  if (cluster_rank() == 1) {
    cluster_ptr<mbarrier> bar = map_shared(&reduced, 0);
    red_async_and(map_shared(&words[0], 0), 0x0f, bar);
    red_async_or(map_shared(&words[1], 0), 0x0f, bar);
    red_async_xor(map_shared(&words[2], 0), 0x0f, bar);
    red_async_min(map_shared(&words[3], 0), 0xfffffffb, bar);
    red_async_max(map_shared(&words[4], 0), 0xfffffffb, bar);
    red_async_inc(map_shared(&words[5], 0), 0x50, bar);
    red_async_inc(map_shared(&words[6], 0), 0x3c, bar);
    red_async_dec(map_shared(&words[7], 0), 0x50, bar);
    red_async_dec(map_shared(&words[8], 0), 0x20, bar);
    red_async_min(map_shared(&signed_words[0], 0), -5, bar);
    red_async_max(map_shared(&signed_words[1], 0), -5, bar);
    red_async_add(map_shared(&wide, 0), 0x100000002, bar);
  } else {
    mbarrier_wait_cluster(&reduced, 0);
    CHECK_EQ(words[0], 0x0c);
    CHECK_EQ(words[1], 0x3f);
    CHECK_EQ(words[2], 0x33);
    CHECK_EQ(words[3], 0x3c);
    CHECK_EQ(words[4], 0xfffffffb);
    CHECK_EQ(words[5], 0x3d);
    CHECK_EQ(words[6], 0); // inc wraps at its operand
    CHECK_EQ(words[7], 0x3b);
    CHECK_EQ(words[8], 0x20); // dec brings a larger value down to its operand
    CHECK_EQ(signed_words[0], -5);
    CHECK_EQ(signed_words[1], 0x3c);
    CHECK_EQ(wide, 0x300000001);
  }
  cluster_sync();
}
