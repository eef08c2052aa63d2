// A tile that passes from a tensor load straight to a tensor store comes out whole only if both
// maps have the same swizzle.
//
// RULE: tma.tensor-swizzle
// REQUIRES: sm_90+
// RUN: %launch %s --arg tensormap:type=u32,dims=32x8,box=32x8,swizzle=128,fill=iota \
// RUN:   --arg tensormap:type=u32,dims=32x8,box=32x8,swizzle=128,fill=poison,name=t --arg @t
// RUN: %launch %s --arg tensormap:type=u32,dims=32x8,box=32x8,swizzle=128,fill=iota \
// RUN:   --arg tensormap:type=u32,dims=32x8,box=32x8,swizzle=0,fill=poison,name=t --arg @t \
// RUN:   --expect failure 2>&1 | FileCheck %s

#include "gpusem.cuh"
#include "gpusem/tensor.cuh"

extern "C" __global__ void test(const __grid_constant__ tensor_map from,
                                const __grid_constant__ tensor_map to, const unsigned *copy) {
  __shared__ alignas(1024) unsigned tile[256];
  poison(tile, 256);
  fence_proxy_async();

  tensor_load_and_wait(tile, sizeof tile, &from, 0, 0);
  tensor_store(&to, tile, 0, 0);
  bulk_commit_group();
  bulk_wait_group();
  // Row 0 is the same either way. Row 1 begins with its second chunk.
  for (unsigned i = 0; i < 256; i++)
    // CHECK: tensor-swizzles-must-match.cu:[[@LINE+1]]: failure: {{.*}}expected 32 (0x20), actual 36
    CHECK_EQ(copy[i], i);
}
