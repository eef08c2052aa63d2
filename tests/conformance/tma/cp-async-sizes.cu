// cp.async moves exactly 4, 8 or 16 bytes, and its cache qualifiers change nothing of the result.
//
// RULE: cpasync.sizes, cpasync.wait-group
// REQUIRES: sm_80+
// RUN: %launch %s --arg buffer:256,fill=iota

#include "gpusem.cuh"
#include "gpusem/cp_async.cuh"

extern "C" __global__ void test(const unsigned *in) {
  __shared__ alignas(16) unsigned tile[24];
  poison(tile, 24);

  cp_async<4>(&tile[1], &in[41]);
  cp_async<8>(&tile[6], &in[46]);
  cp_async<16>(&tile[12], &in[52]);
  asm volatile("{ .reg .b64 policy; createpolicy.fractional.L2::evict_last.b64 policy, 0.5; "
               "cp.async.cg.shared.global.L2::cache_hint.L2::128B [%0], [%1], 16, policy; }"
               :
               : "r"(shared_address(&tile[20])), "l"(global_address(&in[60]))
               : "memory");
  cp_async_wait_all();

  for (unsigned i = 0; i < 24; i++) {
    bool copied = i == 1 || i / 2 == 3 || i / 4 == 3 || i / 4 == 5;
    CHECK_EQ(tile[i], copied ? 40 + i : poison_word);
  }
}
