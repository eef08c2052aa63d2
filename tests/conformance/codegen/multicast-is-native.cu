// A multicast load is one instruction on sm_90a and sm_100a; for sm_120a the assembler warns of it.
//
// REQUIRES: nvdisasm
// DEFINE: %{sass} = %compile %s --build release --emit sass --arch
// RUN: %{sass} sm_90a 2>&1 | FileCheck %s
// RUN: %{sass} sm_100a 2>&1 | FileCheck %s
// RUN: %{sass} sm_120a > %t 2>&1
// RUN: not FileCheck %s < %t
// RUN: FileCheck %s --check-prefix ADVISED < %t

#include "gpusem.cuh"
#include "gpusem/tensor.cuh"

extern "C" __global__ void test(const tensor_map *map) {
  __shared__ mbarrier loaded;
  __shared__ alignas(128) unsigned tile[256];
  // CHECK-NOT: Advisory
  // CHECK: UTMALDG.2D.MULTICAST
  // ADVISED: Advisory: '.multicast::cluster'
  if (elect())
    tensor_load_multicast(tile, map, &loaded, 0, 0, 3);
}
