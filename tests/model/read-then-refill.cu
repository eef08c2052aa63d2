// A bulk copy may refill what ordinary loads have read with no proxy fence, unless the user is strict.
//
// REQUIRES: sm_90+
// RUN: %launch %s -D FENCE=0
// RUN: %launch %s -D FENCE=1 --strict-proxies
// RUN: %launch %s -D FENCE=0 --strict-proxies --expect undefined:proxy.async-needs-fence

#include "gpusem.cuh"

extern "C" __global__ void test(unsigned *out) {
  __shared__ mbarrier full;
  __shared__ alignas(16) unsigned tile[4];
  mbarrier_init(&full, 1);
  for (unsigned round = 0; round < 2; round++) {
    if (FENCE)
      fence_proxy_async();
    mbarrier_arrive_expect_tx(&full, sizeof tile);
    bulk_load(tile, out, sizeof tile, &full);
    mbarrier_wait(&full, round);
    out[4 + round] = tile[0];
  }
}
