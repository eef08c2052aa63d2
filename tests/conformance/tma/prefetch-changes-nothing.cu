// Prefetching a tensor map, a box or a range is no access: a later load sees a later store.
//
// RULE: tma.load-credits-bytes, proxy.async-fence-orders
// REQUIRES: sm_90+
// RUN: %launch %s --arg tensormap:type=u32,dims=8x8,box=8x2,fill=iota,name=t --arg @t

#include "gpusem.cuh"
#include "gpusem/tensor.cuh"

extern "C" __global__ void test(const __grid_constant__ tensor_map map, unsigned *tensor) {
  __shared__ alignas(128) unsigned tile[16];

  asm volatile("prefetch.tensormap [%0];" ::"l"(&map) : "memory");
  asm volatile("cp.async.bulk.prefetch.tensor.2d.L2.global [%0, {0, 4}];" ::"l"(&map) : "memory");
  asm volatile("cp.async.bulk.prefetch.L2.global [%0], 256;" ::"l"(global_address(tensor))
               : "memory");
  fill_pattern(&tensor[32], 16);
  fence_proxy_async();

  tensor_load_and_wait(tile, sizeof tile, &map, 0, 4);
  for (unsigned i = 0; i < 16; i++)
    CHECK_EQ(tile[i], pattern(i));
}
