// A tile of two warps reduces correctly under stale loads, though the same barrier in a user's memory does not.
//
// In cooperative groups' barrier one lane sets its warp's bit and, after only a shuffle, every lane
// waits for the bit to clear. Nothing in the PTX ISA makes the other lanes see that it was set.
// REQUIRES: sm_80+
// RUN: %launch %s --block 64 --kernel library
// RUN: %launch %s --block 64 --kernel copy -D SYNCWARP=1
// RUN: %launch %s --block 64 --kernel copy --expect race 2>&1 | FileCheck %s
// CHECK: a strong load missed a write that was not ordered before it

#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <cuda/atomic>

namespace cg = cooperative_groups;

extern "C" __global__ void library(unsigned *out) {
  auto tile = cg::tiled_partition<64>(cg::this_thread_block());
  if (cg::reduce(tile, threadIdx.x, cg::plus<unsigned>()) != 2016)
    __trap();
}

extern "C" __global__ void copy(unsigned *out) {
  cuda::atomic_ref<unsigned, cuda::thread_scope_block> arrived(out[0]);
  unsigned own = 1 << threadIdx.x / 32, before = 0;
  bool first_lane = threadIdx.x % 32 == 0;
  if (first_lane)
    before = arrived.fetch_or(own, cuda::memory_order_acq_rel);
  before = __shfl_sync(~0u, before, 0);
#ifdef SYNCWARP
  __syncwarp();
#endif
  if (before == 0) {
    while (arrived.load(cuda::memory_order_acquire) & own) {
    }
    out[2 + threadIdx.x] = out[1];
  } else if (first_lane) {
    out[1] = 7;
    arrived.store(0, cuda::memory_order_release);
  }
}
