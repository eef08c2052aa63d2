// cuda::ptx picks a bulk reduction's type from its pointers, so the same bits have another minimum
// as signed numbers.
//
// RULE: tma.reduce-elementwise
// REQUIRES: sm_90+
// RUN: %launch %s --arg buffer:16,fill=5 -D Element=int32_t
// RUN: %launch %s --arg buffer:16,fill=5 -D Element=uint32_t --expect failure 2>&1 | FileCheck %s

#include "gpusem.cuh"
#include <cuda/ptx>

namespace ptx = cuda::ptx;

extern "C" __global__ void test(cuda::std::Element *least) {
  __shared__ alignas(16) cuda::std::Element candidates[4];
  for (int i = 0; i < 4; i++)
    candidates[i] = 8 - 4 * i;
  ptx::fence_proxy_async(ptx::space_shared);

  ptx::cp_reduce_async_bulk(ptx::space_global, ptx::space_shared, ptx::op_min, least, candidates,
                            sizeof candidates);
  ptx::cp_async_bulk_commit_group();
  ptx::cp_async_bulk_wait_group(ptx::n32_t<0>{});
  for (int i = 0; i < 4; i++)
    // CHECK: ptx-reduce-follows-type.cu:[[@LINE+1]]: failure: {{.*}}expected -4{{.*}}, actual 5
    CHECK_EQ(int(least[i]), min(5, 8 - 4 * i));
}
