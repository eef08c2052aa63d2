// A box that overhangs the last row of one matrix of a batch is clipped there by a 3-D map. A 2-D
// map of the same memory runs on into the next matrix.
//
// RULE: tma.tensor-store-clips
// REQUIRES: sm_90+
// RUN: %launch %s -D RANK=3 --arg tensormap:type=u32,dims=4x3x2,box=4x2x1,fill=iota,name=t --arg @t
// RUN: %launch %s -D RANK=2 --arg tensormap:type=u32,dims=4x6,box=4x2,fill=iota,name=t --arg @t \
// RUN:   --expect failure 2>&1 | FileCheck %s

#include "gpusem.cuh"
#include "gpusem/tensor.cuh"

extern "C" __global__ void test(const __grid_constant__ tensor_map map, const unsigned *batch) {
  __shared__ alignas(128) unsigned tile[8];
  for (unsigned i = 0; i < 8; i++)
    tile[i] = 100 + i;
  fence_proxy_async();

  if (RANK == 3)
    asm volatile("cp.async.bulk.tensor.3d.global.shared::cta.bulk_group [%0, {0, 2, 0}], [%1];"
                 :
                 : "l"(&map), "r"(shared_address(tile))
                 : "memory");
  else
    tensor_store(&map, tile, 0, 2);
  bulk_commit_group();
  bulk_wait_group();
  for (unsigned i = 0; i < 24; i++)
    // CHECK: stays-in-batch.cu:[[@LINE+1]]: failure: {{.*}}expected 12 (0xc), actual 104
    CHECK_EQ(batch[i], i / 4 == 2 ? 92 + i : i);
}
