// A tile that reuses the memory of a finished pipeline may be loaded only once its barrier is gone.
//
// RULE: mbarrier.no-plain-access, mbarrier.inval-frees-word
// REQUIRES: sm_90+
// RUN: %launch %s -D INVAL=1
// RUN: %launch %s -D INVAL=0 --expect undefined:mbarrier.no-plain-access

#include "gpusem.cuh"

extern "C" __global__ void test(unsigned *out) {
  __shared__ mbarrier loaded;
  __shared__ alignas(128) unsigned tile[16];
  mbarrier *finished = reinterpret_cast<mbarrier *>(&tile[6]);

  fill_pattern(out, 16);
  poison(tile, 16);
  mbarrier_init(finished, 1);
  mbarrier_wait_token(finished, mbarrier_arrive(finished));
  if (INVAL)
    mbarrier_inval(finished);

  mbarrier_init(&loaded, 1);
  fence_proxy_async();
  mbarrier_arrive_expect_tx(&loaded, sizeof tile);
  bulk_load(tile, out, sizeof tile, &loaded);
  mbarrier_wait(&loaded, 0);
  for (unsigned i = 0; i < 16; i++)
    CHECK_EQ(tile[i], pattern(i));
}
