// Only the tensormap acquire fence drops a cached tensor map; an ordinary fence leaves it.
//
// RULE: proxy.tensormap-needs-acquire
// REQUIRES: nvdisasm
// DEFINE: %{sass} = %compile %s --build release --emit sass --arch
// RUN: %{sass} sm_90a -D ACQUIRE=1 | FileCheck %s
// RUN: %{sass} sm_100a -D ACQUIRE=1 | FileCheck %s
// RUN: %{sass} sm_120a -D ACQUIRE=1 | FileCheck %s
// RUN: %{sass} sm_90a -D ACQUIRE=0 | not FileCheck %s

#include "gpusem.cuh"
#include "gpusem/tensor.cuh"

extern "C" __global__ void test(const tensor_map *map) {
  __shared__ alignas(128) unsigned tile[256];
  // CHECK: UTMACCTL.IV
  if (ACQUIRE)
    tensor_map_acquire(map);
  else
    fence<scope::sys>();
  // CHECK: UTMASTG.2D
  tensor_store(map, tile, 0, 0);
}
