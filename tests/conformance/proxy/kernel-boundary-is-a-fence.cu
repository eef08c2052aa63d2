// A bulk load needs no proxy fence for the stores of an earlier kernel. For those of another CTA of
// its own kernel it does, however well they were released and acquired.
//
// RULE: proxy.async-needs-fence, proxy.async-fence-orders
// REQUIRES: sm_90+
// RUN: %launch %s -D FENCE=0 --kernel produce --then consume
// RUN: %launch %s -D FENCE=1 --grid 2
// RUN: %launch %s -D FENCE=0 --grid 2 --expect undefined:proxy.async-needs-fence \
// RUN:   %if model %{ 2>&1 | FileCheck %s %}

#include "gpusem.cuh"

__device__ __forceinline__ void write_tile(unsigned *out) {
  fill_pattern(out, 16);
  store<scope::gpu, order::release>(&out[64], 1);
}

__device__ __forceinline__ void copy_tile(unsigned *out) {
  __shared__ mbarrier loaded;
  __shared__ alignas(16) unsigned tile[16];
  poison(tile, 16);
  fence_proxy_async_shared();
  mbarrier_init(&loaded, 1);

  WAIT_UNTIL(load<scope::gpu, order::acquire>(&out[64]) == 1);
  if (FENCE)
    fence_proxy_async_global();
  mbarrier_arrive_expect_tx(&loaded, sizeof tile);
  // CHECK: kernel-boundary-is-a-fence.cu:[[@LINE+1]]: undefined: CTA (1,0,0)
  bulk_load(tile, out, sizeof tile, &loaded);
  mbarrier_wait(&loaded, 0);
  for (unsigned i = 0; i < 16; i++)
    CHECK_EQ(tile[i], pattern(i));
}

extern "C" __global__ void produce(unsigned *out) {
  write_tile(out);
}

extern "C" __global__ void consume(unsigned *out) {
  copy_tile(out);
}

extern "C" __global__ void test(unsigned *out) {
  if (blockIdx.x == 0)
    write_tile(out);
  else
    copy_tile(out);
}
