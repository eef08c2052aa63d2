// An mma undoes each swizzle, and steps along K inside one by its start address alone.
//
// RULE: tcgen05.mma-descriptors
// REQUIRES: tcgen05
// RUN: %launch %s --block 128 -D SWIZZLE=32
// RUN: %launch %s --block 128 -D SWIZZLE=64
// RUN: %launch %s --block 128 -D SWIZZLE=128

#include "gpusem.cuh"
#include "gpusem/tcgen05.cuh"

extern "C" __global__ void test(unsigned *out) {
  // Lines 0 to 127 are A, and the rest B.
  __shared__ alignas(1024) unsigned tile[144 * SWIZZLE / 4];
  __shared__ mbarrier done;
  constexpr unsigned words = SWIZZLE / 4;
  const reference_matrix both{element::f16, 1};
  for (unsigned i = thread_rank(); i < 144 * words; i += 128)
    tile[swizzled(4 * i, SWIZZLE) / 4] = both.packed(i / words, i % words);
  if (thread_rank() == 0)
    mbarrier_init(&done, 1);
  fence_proxy_async();
  unsigned base = tmem_reserve(), column = thread_rank() % 16, row[16];

  if (block_leader()) {
    auto at = [](unsigned *start) {
      return tcgen05_descriptor(matrix_descriptor(start, 16, 8 * SWIZZLE, SWIZZLE));
    };
    for (unsigned k = 0; k < words; k += 8)
      tcgen05_mma(base, at(tile + k), at(tile + 128 * words + k), instruction_descriptor(128, 16),
                  k > 0);
    tcgen05_commit(&done);
  }
  tcgen05_wait(&done, 0);
  tmem_read(row, own_quarter(base));
  tmem_release(base);
  CHECK_EQ(__uint_as_float(row[column]),
           reference_element(both, both, own_lane(), 128 + column, SWIZZLE / 2));
}
