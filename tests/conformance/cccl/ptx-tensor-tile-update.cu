// Through cuda::ptx, a leader loads a tile, the block updates it, and the leader stores it back.
//
// RULE: tma.load-credits-bytes, tma.bulk-wait-group, proxy.async-needs-fence
// REQUIRES: sm_90+
// RUN: %launch %s --block 32 -D FENCE=1 \
// RUN:   --arg tensormap:type=u32,dims=16x8,box=8x4,fill=iota,name=t --arg @t
// RUN: %launch %s --block 32 -D FENCE=0 \
// RUN:   --arg tensormap:type=u32,dims=16x8,box=8x4,fill=iota,name=t --arg @t \
// RUN:   --expect undefined:proxy.async-needs-fence %if model %{ 2>&1 | FileCheck %s %}

#include "gpusem.cuh"
#include "gpusem/tensor.cuh"
#include <cuda/ptx>

using namespace cuda::ptx;

extern "C" __global__ void test(const __grid_constant__ tensor_map map, const unsigned *tensor) {
  __shared__ cuda::std::uint64_t loaded;
  __shared__ alignas(128) unsigned tile[32];
  const int corner[2] = {8, 4};
  if (block_leader()) {
    cuda::ptx::mbarrier_init(&loaded, 1);
    cuda::ptx::mbarrier_arrive_expect_tx(sem_release, scope_cta, space_shared, &loaded,
                                         sizeof tile);
    cp_async_bulk_tensor(space_cluster, space_global, tile, &map, corner, &loaded);
  }
  __syncthreads();
  WAIT_UNTIL(mbarrier_test_wait_parity(&loaded, 0));

  // CHECK: ptx-tensor-tile-update.cu:[[@LINE+1]]
  tile[thread_rank()] += pattern(0);
  if (FENCE)
    cuda::ptx::fence_proxy_async(space_shared);
  __syncthreads();
  if (block_leader()) {
    cp_async_bulk_tensor(space_global, space_shared, &map, corner, tile);
    cp_async_bulk_commit_group();
    cp_async_bulk_wait_group(n32_t<0>{});
    for (unsigned i = 0; i < 128; i++)
      CHECK_EQ(tensor[i], i + (i % 16 >= 8 && i / 16 >= 4 ? pattern(0) : 0));
  }
}
