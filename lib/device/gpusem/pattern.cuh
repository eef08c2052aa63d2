// Values that a test can't get by accident, and poison for memory that it has yet to write.
#pragma once

#include "warp.cuh"

// Shared memory keeps the previous kernel's bytes, which may well be this test's right answers.
constexpr unsigned poison_word = 0xa5a5a5a5; // as in a buffer with fill=poison

// Distinct for each index below 2^20 and seed below 2^10, and never zero or poison.
__device__ __forceinline__ constexpr unsigned pattern(unsigned index, unsigned seed = 0) {
  return ((seed << 20) + index + 1) * 0x9e3779b1 << 1;
}

// The caller writes every word.
__device__ __forceinline__ void fill_pattern(unsigned *words, unsigned count, unsigned seed = 0) {
  for (unsigned i = 0; i < count; i++)
    words[i] = pattern(i, seed);
}

__device__ __forceinline__ void poison(unsigned *words, unsigned count = 1) {
  for (unsigned i = 0; i < count; i++)
    words[i] = poison_word;
}

// Each thread of the block writes its share. Neither function synchronises.
__device__ __forceinline__ void block_fill_pattern(unsigned *words, unsigned count,
                                                   unsigned seed = 0) {
  for (unsigned i = thread_rank(); i < count; i += block_threads())
    words[i] = pattern(i, seed);
}

__device__ __forceinline__ void block_poison(unsigned *words, unsigned count) {
  for (unsigned i = thread_rank(); i < count; i += block_threads())
    words[i] = poison_word;
}
