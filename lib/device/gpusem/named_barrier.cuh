// A CTA's sixteen numbered barriers. These forms are not `.aligned`, so a warp may be divergent.
//
// No bound can end a wait here. A test with a thread count should therefore leave its checks until
// after its last barrier, because a warp whose checks fail exits and never arrives.
#pragma once

__device__ __forceinline__ void barrier_sync(unsigned id) {
  asm volatile("barrier.sync %0;" ::"r"(id) : "memory");
}

__device__ __forceinline__ void barrier_sync(unsigned id, unsigned threads) {
  asm volatile("barrier.sync %0, %1;" ::"r"(id), "r"(threads) : "memory");
}

__device__ __forceinline__ void barrier_arrive(unsigned id, unsigned threads) {
  asm volatile("barrier.arrive %0, %1;" ::"r"(id), "r"(threads) : "memory");
}

// Waits as barrier_sync does, and gives the number of participants whose vote is true.
__device__ __forceinline__ unsigned barrier_popc(unsigned id, unsigned threads, bool vote) {
  unsigned votes;
  asm volatile("{ .reg .pred p; setp.ne.u32 p, %3, 0; barrier.red.popc.u32 %0, %1, %2, p; }"
               : "=r"(votes)
               : "r"(id), "r"(threads), "r"(static_cast<unsigned>(vote))
               : "memory");
  return votes;
}
