// Single tensor-memory instructions, for kernels that are disassembled and never launched.
#pragma once

#include "gpusem/memory.cuh"

__device__ __forceinline__ unsigned allocate_columns() {
  __shared__ unsigned address;
  asm volatile("tcgen05.alloc.cta_group::1.sync.aligned.shared::cta.b32 [%0], 32;"
               :
               : "r"(shared_address(&address))
               : "memory");
  __syncthreads();
  return address;
}

__device__ __forceinline__ void free_columns(unsigned address) {
  asm volatile("tcgen05.dealloc.cta_group::1.sync.aligned.b32 %0, 32;" ::"r"(address) : "memory");
}

__device__ __forceinline__ unsigned load_column(unsigned address) {
  unsigned value;
  asm volatile("tcgen05.ld.sync.aligned.32x32b.x1.b32 {%0}, [%1]; tcgen05.wait::ld.sync.aligned;"
               : "=r"(value)
               : "r"(address)
               : "memory");
  return value;
}

__device__ __forceinline__ void store_column(unsigned address, unsigned value) {
  asm volatile("tcgen05.st.sync.aligned.32x32b.x1.b32 [%0], {%1};" ::"r"(address), "r"(value)
               : "memory");
}
