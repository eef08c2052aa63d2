// The tcgen05 operations that one thread issues, their descriptors, and a small product for tests
// of ordering. Operands in shared memory are laid out as for wgmma.
#pragma once

#include "tmem.cuh"
#include "wgmma.cuh"

// wgmma's descriptor has the same fields, but for a fixed bit.
__device__ __forceinline__ unsigned long long tcgen05_descriptor(unsigned long long for_wgmma) {
  return for_wgmma | 1ull << 46;
}

template <unsigned Lines>
__device__ __forceinline__ unsigned long long tcgen05_descriptor(const plain_operand<Lines> &tile) {
  return tcgen05_descriptor(tile.descriptor());
}

template <unsigned Lines>
__device__ __forceinline__ unsigned &operand_word(plain_operand<Lines> &tile, unsigned line,
                                                  unsigned word) {
  return tile.words[line / 8][word / 4][line % 8][word % 4];
}

// Bits of an instruction descriptor.
constexpr unsigned mma_sparse = 1 << 2, mma_saturate = 1 << 3, mma_f32 = 1 << 4, mma_s32 = 2 << 4;
constexpr unsigned mma_negate_a = 1 << 13, mma_negate_b = 1 << 14;
constexpr unsigned mma_transpose_a = 1 << 15, mma_transpose_b = 1 << 16;

__device__ __forceinline__ constexpr bool is_integer(element type) {
  return type == element::s8 || type == element::u8;
}

__device__ __forceinline__ constexpr unsigned type_code(element type) {
  return type == element::tf32
             ? 2
             : type == element::bf16 || type == element::e5m2 || type == element::s8;
}

// For dense, K-major operands and an accumulator of 32 bits.
__device__ __forceinline__ constexpr unsigned
instruction_descriptor(unsigned m, unsigned n, element a = element::f16, element b = element::f16) {
  return (is_integer(a) ? mma_s32 : mma_f32) | type_code(a) << 7 | type_code(b) << 10 |
         n / 8 << 17 | m / 16 << 24;
}

#define GPUSEM_MMA(kind, a_text, a_operand)                                                        \
  asm volatile("{ .reg .pred p; setp.ne.u32 p, %4, 0; tcgen05.mma.cta_group::%5.kind::" kind       \
               " [%0], " a_text ", %2, %3, p; }"                                                   \
               :                                                                                   \
               : "r"(d), a_operand, "l"(b), "r"(instruction), "r"(unsigned(accumulate)),           \
                 "n"(Group)                                                                        \
               : "memory")

// `Type` is any type of the `.kind` that is meant.
template <int Group = 1, element Type = element::f16>
__device__ __forceinline__ void tcgen05_mma(unsigned d, unsigned long long a, unsigned long long b,
                                            unsigned instruction, bool accumulate = false) {
  if constexpr (is_integer(Type))
    GPUSEM_MMA("i8", "%1", "l"(a));
  else if constexpr (element_bytes(Type) == 1)
    GPUSEM_MMA("f8f6f4", "%1", "l"(a));
  else if constexpr (element_bytes(Type) == 2)
    GPUSEM_MMA("f16", "%1", "l"(a));
  else
    GPUSEM_MMA("tf32", "%1", "l"(a));
}

template <int Group = 1>
__device__ __forceinline__ void tcgen05_mma_from_tmem(unsigned d, unsigned a, unsigned long long b,
                                                      unsigned instruction,
                                                      bool accumulate = false) {
  GPUSEM_MMA("f16", "[%1]", "r"(a));
}

// Any form of copy, such as "1.128x256b": the group, the shape and the multicast.
#define TCGEN05_CP(form, to, from)                                                                 \
  asm volatile("tcgen05.cp.cta_group::" form " [%0], %1;" ::"r"(to), "l"(from) : "memory")

__device__ __forceinline__ void tcgen05_shift(unsigned address) {
  asm volatile("tcgen05.shift.cta_group::1.down [%0];" ::"r"(address) : "memory");
}

#define GPUSEM_COMMIT "tcgen05.commit.cta_group::%0.mbarrier::arrive::one.shared::cluster"

template <int Group = 1> __device__ __forceinline__ void tcgen05_commit(cluster_ptr<mbarrier> bar) {
  asm volatile(GPUSEM_COMMIT ".b64 [%1];" ::"n"(Group), "r"(bar.address) : "memory");
}

template <int Group = 1> __device__ __forceinline__ void tcgen05_commit(mbarrier *bar) {
  tcgen05_commit<Group>(cluster_ptr<mbarrier>{shared_address(bar)});
}

template <int Group = 1>
__device__ __forceinline__ void tcgen05_commit_multicast(mbarrier *bar, unsigned short ranks) {
  asm volatile(GPUSEM_COMMIT ".multicast::cluster.b64 [%1], %2;"
               :
               : "n"(Group), "r"(shared_address(bar)), "h"(ranks)
               : "memory");
}

// A whole warp waits for a phase, and is then ready for tcgen05 work that must follow it.
#define tcgen05_wait(bar, parity)                                                                  \
  do {                                                                                             \
    mbarrier_wait_cluster(bar, parity);                                                            \
    __syncwarp();                                                                                  \
    fence_after_thread_sync();                                                                     \
  } while (false)

__device__ __forceinline__ int reference_element(reference_matrix a, reference_matrix b,
                                                 unsigned row, unsigned column, unsigned depth) {
  int sum = 0;
#pragma unroll 1
  for (unsigned k = 0; k < depth; k++)
    sum += a.at(row, k) * b.at(column, k);
  return sum;
}

// An f16 product of 128 rows and 16 columns for each CTA of the group, to be put in shared memory.
// Each `tile`, and each CTA of a pair, has operands of its own.
template <int Group = 1> struct small_mma {
  plain_operand<128> left;
  plain_operand<16> right;
  mbarrier done;

  static __device__ __forceinline__ unsigned half() {
    return Group == 2 ? cluster_rank() % 2 : 0;
  }

  static __device__ __forceinline__ reference_matrix a(unsigned tile = 0, unsigned cta = half()) {
    return {element::f16, 4 * tile + 2 * cta + 1};
  }

  static __device__ __forceinline__ reference_matrix b(unsigned tile = 0, unsigned cta = half()) {
    return {element::f16, 4 * tile + 2 * cta + 2};
  }

  // What the caller's lane should hold in that column.
  static __device__ __forceinline__ int expected(unsigned column, unsigned tile = 0) {
    return reference_element(a(tile), b(tile, column / 16), own_lane(), column % 16, 16);
  }

  // It neither fences nor synchronises.
  __device__ __forceinline__ void fill(unsigned tile = 0, unsigned thread = thread_rank(),
                                       unsigned threads = block_threads()) {
    left.fill(a(tile), thread, threads);
    right.fill(b(tile), thread, threads);
  }

  // The whole block makes the operands and `done` ready, and gets the address of new columns.
  __device__ __forceinline__ unsigned prepare(unsigned arrivals = 1) {
    fill();
    return begin(arrivals);
  }

  // The same with poisoned operands, for a test that fills them itself.
  __device__ __forceinline__ unsigned prepare_unfilled(unsigned arrivals = 1) {
    block_poison(&operand_word(left, 0, 0), sizeof left / 4);
    block_poison(&operand_word(right, 0, 0), sizeof right / 4);
    return begin(arrivals);
  }

  __device__ __forceinline__ void issue(unsigned d, bool accumulate = false,
                                        unsigned instruction = instruction_descriptor(128 * Group,
                                                                                      16 * Group)) {
    tcgen05_mma<Group>(d, tcgen05_descriptor(left), tcgen05_descriptor(right), instruction,
                       accumulate);
  }

private:
  __device__ __forceinline__ unsigned begin(unsigned arrivals) {
    if (thread_rank() == 0)
      mbarrier_init(&done, arrivals);
    fence_proxy_async();
    return tmem_reserve<Group>();
  }
};
