// Non-bulk asynchronous copies from global to shared memory, and their groups.
#pragma once

#include "mbarrier.cuh"

template <int Bytes> __device__ __forceinline__ void cp_async(void *to, const void *from) {
  asm volatile("cp.async.ca.shared.global [%0], [%1], %2;"
               :
               : "r"(shared_address(to)), "l"(global_address(from)), "n"(Bytes)
               : "memory");
}

// Copies the first `source_bytes` and writes zero to the rest.
template <int Bytes>
__device__ __forceinline__ void cp_async(void *to, const void *from, unsigned source_bytes) {
  asm volatile("cp.async.ca.shared.global [%0], [%1], %2, %3;"
               :
               : "r"(shared_address(to)), "l"(global_address(from)), "n"(Bytes), "r"(source_bytes)
               : "memory");
}

__device__ __forceinline__ void cp_async_commit_group() {
  asm volatile("cp.async.commit_group;" ::: "memory");
}

template <int Pending = 0> __device__ __forceinline__ void cp_async_wait_group() {
  asm volatile("cp.async.wait_group %0;" ::"n"(Pending) : "memory");
}

__device__ __forceinline__ void cp_async_wait_all() {
  asm volatile("cp.async.wait_all;" ::: "memory");
}

__device__ __forceinline__ void cp_async_arrive(mbarrier *bar) {
  asm volatile("cp.async.mbarrier.arrive.shared.b64 [%0];" ::"r"(shared_address(bar)) : "memory");
}

__device__ __forceinline__ void cp_async_arrive_noinc(mbarrier *bar) {
  asm volatile("cp.async.mbarrier.arrive.noinc.shared.b64 [%0];" ::"r"(shared_address(bar))
               : "memory");
}
