// Cooperative groups and CUB raise no alarm, and their temporary storage needs a barrier for reuse.
//
// REQUIRES: sm_80+
// RUN: %launch %s --grid 2 --block 80 -D SYNC=1
// RUN: %launch %s --grid 2 --block 80 -D SYNC=0 --expect race

#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <cub/block/block_reduce.cuh>
#include <cub/block/block_scan.cuh>

namespace cg = cooperative_groups;

__device__ void require(bool holds) {
  if (!holds)
    __trap();
}

extern "C" __global__ void test(unsigned *out) {
  using Reduce = cub::BlockReduce<float, 80>;
  using Scan = cub::BlockScan<unsigned, 80>;
  __shared__ Reduce::TempStorage for_reduce;
  __shared__ Scan::TempStorage for_scan;

  for (unsigned round = 1; round <= 2; round++) {
    float sum = Reduce(for_reduce).Sum(float(threadIdx.x * round));
    require(threadIdx.x != 0 || sum == 3160 * round);
    if (SYNC)
      __syncthreads();
  }
  unsigned before;
  Scan(for_scan).ExclusiveSum(2u, before);
  require(before == 2 * threadIdx.x);

  auto tile = cg::tiled_partition<16>(cg::this_thread_block());
  require(cg::reduce(tile, 1.0f, cg::plus<float>()) == 16);
  cg::this_thread_block().sync();
  if (threadIdx.x % 3 == 0) {
    cg::coalesced_group active = cg::coalesced_threads();
    unsigned first = active.thread_rank() == 0 ? atomicAdd(out, active.size()) : 0;
    out[1 + active.shfl(first, 0) + active.thread_rank()] = threadIdx.x + 1;
  }
}
