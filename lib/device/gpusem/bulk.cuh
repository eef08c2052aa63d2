// Bulk copies, their groups and the fences for the async proxy.
#pragma once

#include "mbarrier.cuh"

__device__ __forceinline__ void fence_proxy_async() {
  asm volatile("fence.proxy.async;" ::: "memory");
}

__device__ __forceinline__ void fence_proxy_async_shared() {
  asm volatile("fence.proxy.async.shared::cta;" ::: "memory");
}

__device__ __forceinline__ void fence_proxy_async_global() {
  asm volatile("fence.proxy.async.global;" ::: "memory");
}

// Global memory to this CTA's shared memory.
__device__ __forceinline__ void bulk_load(void *to, const void *from, unsigned bytes,
                                          mbarrier *bar) {
  asm volatile("cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes "
               "[%0], [%1], %2, [%3];"
               :
               : "r"(shared_address(to)), "l"(global_address(from)), "r"(bytes),
                 "r"(shared_address(bar))
               : "memory");
}

// This CTA's shared memory to another's, which also holds the barrier.
template <class T>
__device__ __forceinline__ void bulk_copy_to_peer(cluster_ptr<T> to, const void *from,
                                                  unsigned bytes, cluster_ptr<mbarrier> bar) {
  asm volatile("cp.async.bulk.shared::cluster.shared::cta.mbarrier::complete_tx::bytes "
               "[%0], [%1], %2, [%3];"
               :
               : "r"(to.address), "r"(shared_address(from)), "r"(bytes), "r"(bar.address)
               : "memory");
}

// This CTA's shared memory to global memory, as part of the next group committed.
__device__ __forceinline__ void bulk_store(void *to, const void *from, unsigned bytes) {
  asm volatile("cp.async.bulk.global.shared::cta.bulk_group [%0], [%1], %2;"
               :
               : "l"(global_address(to)), "r"(shared_address(from)), "r"(bytes)
               : "memory");
}

__device__ __forceinline__ void bulk_commit_group() {
  asm volatile("cp.async.bulk.commit_group;" ::: "memory");
}

template <int Pending = 0> __device__ __forceinline__ void bulk_wait_group() {
  asm volatile("cp.async.bulk.wait_group %0;" ::"n"(Pending) : "memory");
}

template <int Pending = 0> __device__ __forceinline__ void bulk_wait_group_read() {
  asm volatile("cp.async.bulk.wait_group.read %0;" ::"n"(Pending) : "memory");
}
