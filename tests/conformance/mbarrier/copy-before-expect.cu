// A bulk copy may be issued before its bytes are announced, as the missing arrival holds the phase.
//
// RULE: mbarrier.phase-needs-zero-pending, tma.load-credits-bytes
// REQUIRES: sm_90+
// RUN: %launch %s

#include "gpusem.cuh"

extern "C" __global__ void test(unsigned *out) {
  __shared__ mbarrier loaded;
  __shared__ alignas(128) unsigned tile[64];

  fill_pattern(out, 64);
  poison(tile, 64);
  mbarrier_init(&loaded, 1);
  fence_proxy_async();

  bulk_load(tile, out, sizeof tile, &loaded);
  __nanosleep(100000); // not needed for the result, but it lets the bytes really come first
  CHECK_TRUE(!mbarrier_test_wait(&loaded, 0));
  mbarrier_arrive_expect_tx(&loaded, sizeof tile);
  mbarrier_wait(&loaded, 0);
  for (unsigned i = 0; i < 64; i++)
    CHECK_EQ(tile[i], pattern(i));
}
