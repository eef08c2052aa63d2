// Bit mixing.
#pragma once

#include <stdint.h>

// A well-mixed function of `value`, for hashes and for choices that must be repeatable.
static inline uint64_t scramble(uint64_t value) {
  value = (value + 1) * UINT64_C(0x9e3779b97f4a7c15);
  value = (value ^ value >> 32) * UINT64_C(0xd6e8feb86659fd93);
  return value ^ value >> 32;
}
