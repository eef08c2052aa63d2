// Tensor memory: allocation, loads and stores, their waits and the fences between threads.
//
// Nearly all of these need a whole warp, and columns must be freed before the kernel ends. A test
// should therefore leave its checks until after its dealloc, because a thread that fails one exits.
// `Group` is the `.cta_group`.
#pragma once

#include "call_site.cuh"
#include "cluster.cuh"
#include "pattern.cuh"

template <int Group = 1>
__device__ __forceinline__ void tmem_alloc(unsigned *slot, unsigned columns, call_site = {}) {
  asm volatile("tcgen05.alloc.cta_group::%2.sync.aligned.shared::cta.b32 [%0], %1;"
               :
               : "r"(shared_address(slot)), "r"(columns), "n"(Group)
               : "memory");
}

template <int Group = 1>
__device__ __forceinline__ void tmem_dealloc(unsigned address, unsigned columns, call_site = {}) {
  asm volatile("tcgen05.dealloc.cta_group::%2.sync.aligned.b32 %0, %1;"
               :
               : "r"(address), "r"(columns), "n"(Group)
               : "memory");
}

template <int Group = 1> __device__ __forceinline__ void tmem_relinquish(call_site = {}) {
  asm volatile("tcgen05.relinquish_alloc_permit.cta_group::%0.sync.aligned;" ::"n"(Group)
               : "memory");
}

// One column of 32 lanes, a lane to each thread.
__device__ __forceinline__ unsigned tmem_load(unsigned address, call_site = {}) {
  unsigned value;
  asm volatile("tcgen05.ld.sync.aligned.32x32b.x1.b32 {%0}, [%1];"
               : "=r"(value)
               : "r"(address)
               : "memory");
  return value;
}

__device__ __forceinline__ void tmem_store(unsigned address, unsigned value, call_site = {}) {
  asm volatile("tcgen05.st.sync.aligned.32x32b.x1.b32 [%0], {%1};" ::"r"(address), "r"(value)
               : "memory");
}

// Any form that takes eight registers, such as "16x128b.x4".
#define TMEM_LOAD_8(form, r, address)                                                              \
  asm volatile("tcgen05.ld.sync.aligned." form ".b32 {%0, %1, %2, %3, %4, %5, %6, %7}, [%8];"      \
               : "=r"(r[0]), "=r"(r[1]), "=r"(r[2]), "=r"(r[3]), "=r"(r[4]), "=r"(r[5]),           \
                 "=r"(r[6]), "=r"(r[7])                                                            \
               : "r"(address)                                                                      \
               : "memory")

#define TMEM_STORE_8(form, address, r)                                                             \
  asm volatile("tcgen05.st.sync.aligned." form ".b32 [%8], {%0, %1, %2, %3, %4, %5, %6, %7};"      \
               :                                                                                   \
               : "r"(r[0]), "r"(r[1]), "r"(r[2]), "r"(r[3]), "r"(r[4]), "r"(r[5]), "r"(r[6]),      \
                 "r"(r[7]), "r"(address)                                                           \
               : "memory")

__device__ __forceinline__ void tmem_wait_load() {
  asm volatile("tcgen05.wait::ld.sync.aligned;" ::: "memory");
}

__device__ __forceinline__ void tmem_wait_store() {
  asm volatile("tcgen05.wait::st.sync.aligned;" ::: "memory");
}

__device__ __forceinline__ void fence_before_thread_sync() {
  asm volatile("tcgen05.fence::before_thread_sync;" ::: "memory");
}

__device__ __forceinline__ void fence_after_thread_sync() {
  asm volatile("tcgen05.fence::after_thread_sync;" ::: "memory");
}

// The rest is for the parts of a test that are not its point.

__device__ __forceinline__ constexpr unsigned at_lane(unsigned address, unsigned lane) {
  return address + (lane << 16);
}

// The same column in the quarter that the caller's warp may use.
__device__ __forceinline__ unsigned own_quarter(unsigned address) {
  return at_lane(address, warp_rank() % 4 * 32);
}

// The lane of that quarter that tmem_load and tmem_store give the caller.
__device__ __forceinline__ unsigned own_lane() {
  return thread_rank() % 128;
}

// Reads and writes are loads and stores with their wait.
__device__ __forceinline__ unsigned tmem_read(unsigned address, call_site = {}) {
  unsigned value = tmem_load(address);
  tmem_wait_load();
  return value;
}

__device__ __forceinline__ float tmem_read_float(unsigned address, call_site = {}) {
  return __uint_as_float(tmem_read(address));
}

template <int Columns>
__device__ __forceinline__ void tmem_read(unsigned (&values)[Columns], unsigned address,
                                          call_site = {}) {
  for (int i = 0; i < Columns; i++)
    values[i] = tmem_load(address + i);
  tmem_wait_load();
}

__device__ __forceinline__ void tmem_write(unsigned address, unsigned value, call_site = {}) {
  tmem_store(address, value);
  tmem_wait_store();
}

// A barrier that also orders tcgen05 work: of the block, or for a group of 2 of the cluster.
template <int Group = 1> __device__ __forceinline__ void tmem_sync() {
  fence_before_thread_sync();
  if constexpr (Group == 1)
    __syncthreads();
  else
    cluster_sync();
  __syncwarp();
  fence_after_thread_sync();
}

// The whole block gets columns from warp 0. They are poisoned, because tensor memory is reported
// to keep the previous kernel's values.
template <int Group = 1>
__device__ __forceinline__ unsigned tmem_reserve(unsigned columns = 32, call_site = {}) {
  __shared__ unsigned slot;
  tmem_sync<Group>();
  if (warp_rank() == 0)
    tmem_alloc<Group>(&slot, columns);
  tmem_sync<Group>();
  unsigned base = slot, poisoned[8];
  poison(poisoned, 8);
  if (warp_rank() < 4) {
    for (unsigned column = 0; column < columns; column += 8)
      TMEM_STORE_8("32x32b.x8", own_quarter(base) + column, poisoned);
    tmem_wait_store();
  }
  tmem_sync<Group>();
  return base;
}

// The whole block gives them back, and can allocate no more.
template <int Group = 1>
__device__ __forceinline__ void tmem_release(unsigned base, unsigned columns = 32) {
  tmem_sync<Group>();
  if (warp_rank() == 0) {
    tmem_relinquish<Group>();
    tmem_dealloc<Group>(base, columns);
  }
}
