// A thread's place in its block and warp, elect.sync, and the choice of one leader for a block.
#pragma once

constexpr unsigned all_lanes = 0xffffffff;

__device__ __forceinline__ unsigned block_threads() {
  return blockDim.x * blockDim.y * blockDim.z;
}

// Counts x fastest, as the division of a block into warps does.
__device__ __forceinline__ unsigned thread_rank() {
  return threadIdx.x + blockDim.x * (threadIdx.y + blockDim.y * threadIdx.z);
}

__device__ __forceinline__ unsigned warp_rank() {
  return thread_rank() / 32;
}

__device__ __forceinline__ unsigned lane_id() {
  unsigned lane;
  asm("mov.u32 %0, %%laneid;" : "=r"(lane));
  return lane;
}

// The lanes that the caller's warp was launched with. A block's last warp may be partial.
__device__ __forceinline__ unsigned warp_members() {
  unsigned remaining = block_threads() - 32 * warp_rank();
  return remaining >= 32 ? all_lanes : (1u << remaining) - 1;
}

struct election {
  bool won;
  unsigned lane;
};

__device__ __forceinline__ election elect_with_lane(unsigned mask = all_lanes) {
  unsigned won, lane;
  asm volatile("{ .reg .pred p; elect.sync %1|p, %2; selp.u32 %0, 1, 0, p; }"
               : "=r"(won), "=r"(lane)
               : "r"(mask));
  return {won != 0, lane};
}

__device__ __forceinline__ bool elect(unsigned mask = all_lanes) {
  unsigned won;
  asm volatile("{ .reg .pred p; elect.sync _|p, %1; selp.u32 %0, 1, 0, p; }"
               : "=r"(won)
               : "r"(mask));
  return won != 0;
}

// True in exactly one thread of the block, always the same one. Whole warps must call it.
__device__ __forceinline__ bool block_leader() {
#if __CUDA_ARCH__ >= 900
  // The shuffle shows the compiler that the branch around the election is uniform in each warp.
  unsigned members = warp_members();
  return __shfl_sync(members, warp_rank(), 0) == 0 && elect(members);
#else
  // The usual `threadIdx.x == 0`, which alone would pick a thread in each row of a 2-D block.
  return threadIdx.x == 0 && threadIdx.y == 0 && threadIdx.z == 0;
#endif
}
