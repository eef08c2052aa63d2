// mmio accesses to global memory. A control sets ACCESS to other qualifiers, such as `weak`.
#pragma once

#include "gpusem.cuh"
#include "gpusem/text.cuh"

#ifndef ACCESS
#define ACCESS mmio.relaxed.sys
#endif

#define MMIO(opcode, type) opcode "." TEXT(ACCESS) ".global." type

__device__ __forceinline__ void mmio_store(unsigned *to, unsigned value) {
  asm volatile(MMIO("st", "u32") " [%0], %1;" ::"l"(global_address(to)), "r"(value) : "memory");
}

__device__ __forceinline__ unsigned mmio_load(const unsigned *from) {
  unsigned value;
  asm volatile(MMIO("ld", "u32") " %0, [%1];" : "=r"(value) : "l"(global_address(from)) : "memory");
  return value;
}
