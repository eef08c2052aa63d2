// A tensormap acquire fence takes one size, 128, so two adjacent maps need two fences.
//
// RULE: proxy.tensormap-size, proxy.tensormap-needs-acquire
// REQUIRES: sm_90+
// DEFINE: %{arguments} = --arg tensormap:type=u32,dims=4x4,box=4x2,fill=iota --arg buffer:256
// RUN: %launch %s %{arguments} -D BYTES=128 -D FENCES=2
// RUN: %launch %s %{arguments} -D BYTES=256 -D FENCES=2 --expect rejected 2>&1 \
// RUN:   | FileCheck %s --check-prefix=REFUSED
// RUN: %launch %s %{arguments} -D BYTES=128 -D FENCES=1 \
// RUN:   --expect undefined:proxy.tensormap-needs-acquire %if model %{ 2>&1 | FileCheck %s %}
// REFUSED: unexpected value '256', expected to be 128

#include "gpusem.cuh"
#include "gpusem/tensor.cuh"

extern "C" __global__ void test(const __grid_constant__ tensor_map original, tensor_map *maps) {
  __shared__ alignas(128) unsigned tile[8];
  poison(tile, 8);
  fence_proxy_async();
  maps[0] = maps[1] = original;
  tensor_map_release();

  for (unsigned i = 0; i < FENCES; i++)
    asm volatile("fence.proxy.tensormap::generic.acquire.gpu [%0], %1;"
                 :
                 : "l"(&maps[i]), "n"(BYTES)
                 : "memory");
  // CHECK: tensormap-acquire-size.cu:[[@LINE+1]]: undefined
  tensor_load_and_wait(tile, sizeof tile, &maps[1], 0, 2);
  CHECK_EQ(tile[7], 15);
}
