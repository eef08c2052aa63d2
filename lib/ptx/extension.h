// Truncation and extension of integers.
#pragma once

#include "ptx/module.h"

static inline uint64_t low_bits(uint64_t value, unsigned count) {
  return count >= 64 ? value : value & ((UINT64_C(1) << count) - 1);
}

// `count` is 1 to 64.
static inline int64_t sign_extend(uint64_t value, unsigned count) {
  return (int64_t)(value << (64 - count)) >> (64 - count);
}

// The low bits of `value` as `type`, extended to 64 bits by its signedness.
static inline uint64_t extend_type(uint64_t value, PtxType type) {
  unsigned bits = ptx_type_bits(type);
  return ptx_type_is_signed(type) ? (uint64_t)sign_extend(value, bits) : low_bits(value, bits);
}
