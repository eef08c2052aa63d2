// Reference matrices for the matrix instructions. Their elements are integers so small that every
// type holds them, and every order of summation gives the same product.
//
// A row of A and a column of B are both called a line, and run along K.
#pragma once

#include "check.cuh"
#include "memory.cuh"
#include "warp.cuh"

enum class element { f16, bf16, tf32, e4m3, e5m2, s8, u8 };

__device__ __forceinline__ constexpr unsigned element_bytes(element type) {
  return type == element::tf32 ? 4 : type == element::f16 || type == element::bf16 ? 2 : 1;
}

struct reference_matrix {
  element type;
  unsigned seed;

  // -4 to 3. A u8 has these bits too, which it takes for 252 to 255 and 0 to 3.
  __device__ __forceinline__ int at(unsigned line, unsigned k) const {
    unsigned mixed = (line * 131 + k + seed * 40503) * 0x9e3779b1;
    int value = int(mixed * (mixed >> 15)) >> 29;
    return type == element::u8 ? value & 0xff : value;
  }

  __device__ __forceinline__ unsigned bits(unsigned line, unsigned k) const {
    int value = at(line, k);
    if (type == element::s8 || type == element::u8)
      return value & 0xff;
    if (value == 0)
      return 0;
    if (type == element::f16)
      return narrow(value, 5, 10);
    if (type == element::e4m3)
      return narrow(value, 4, 3);
    if (type == element::e5m2)
      return narrow(value, 5, 2);
    return __float_as_uint(value) >> (type == element::bf16 ? 16 : 0);
  }

  // The `word`th 32 bits of a line.
  __device__ __forceinline__ unsigned packed(unsigned line, unsigned word) const {
    unsigned count = 4 / element_bytes(type), result = 0;
    for (unsigned i = 0; i < count; i++)
      result |= bits(line, word * count + i) << i * 32 / count;
    return result;
  }

  // The caller's registers for 16 lines of 32 bytes, as A of wgmma or of the widest mma.
  __device__ __forceinline__ void load_fragment(unsigned (&a)[4], unsigned first_line) const {
    for (unsigned i = 0; i < 4; i++)
      a[i] = packed(first_line + lane_id() / 4 + i % 2 * 8, lane_id() % 4 + i / 2 * 4);
  }

  static __device__ __forceinline__ unsigned narrow(float value, int exponent, int fraction) {
    unsigned wide = __float_as_uint(value), bias_change = 128 - (1 << (exponent - 1));
    unsigned magnitude = ((wide & 0x7fffffff) - (bias_change << 23)) >> (23 - fraction);
    return wide >> 31 << (exponent + fraction) | magnitude;
  }
};

// What the caller's `index`th accumulator element holds of A times B. Each warp has 16 rows.
__device__ __forceinline__ int reference_product(reference_matrix a, reference_matrix b,
                                                 unsigned depth, unsigned index) {
  unsigned row = warp_rank() % 4 * 16 + lane_id() / 4 + index / 2 % 2 * 8;
  unsigned column = index / 4 * 8 + lane_id() % 4 * 2 + index % 2;
  int sum = 0;
#pragma unroll 1
  for (unsigned k = 0; k < depth; k++)
    sum += a.at(row, k) * b.at(column, k);
  return sum;
}

#define CHECK_PRODUCT(d, a, b, depth)                                                              \
  for (unsigned index = 0; index < sizeof(d) / sizeof((d)[0]); index++)                            \
  CHECK_EQ((d)[index], reference_product(a, b, depth, index))

__device__ __forceinline__ float half_of(unsigned pair, unsigned which) {
  float value;
  asm("cvt.f32.f16 %0, %1;" : "=f"(value) : "h"(static_cast<unsigned short>(pair >> 16 * which)));
  return value;
}
