// An mma puts row i of the product in lane i, for 32 bytes of K in each floating-point type.
//
// RULE: tcgen05.mma-single-thread, tcgen05.mma-descriptors
// REQUIRES: tcgen05
// RUN: %launch %s --block 128 -D A=f16 -D B=f16
// RUN: %launch %s --block 128 -D A=bf16 -D B=bf16
// RUN: %launch %s --block 128 -D A=tf32 -D B=tf32
// RUN: %launch %s --block 128 -D A=e4m3 -D B=e5m2

#include "gpusem.cuh"
#include "gpusem/tcgen05.cuh"

extern "C" __global__ void test(unsigned *out) {
  __shared__ small_mma<> mma;
  const reference_matrix a{element::A, 1}, b{element::B, 2};
  unsigned base = mma.prepare_unfilled(), row[17];
  mma.left.fill(a);
  mma.right.fill(b);
  publish_operands();
  if (block_leader()) {
    tcgen05_mma<1, element::A>(base, tcgen05_descriptor(mma.left), tcgen05_descriptor(mma.right),
                               instruction_descriptor(128, 16, a.type, b.type));
    tcgen05_commit(&mma.done);
  }
  tcgen05_wait(&mma.done, 0);
  tmem_read(row, own_quarter(base));
  tmem_release(base);

  for (unsigned column = 0; column < 16; column++)
    CHECK_EQ(__uint_as_float(row[column]),
             reference_element(a, b, own_lane(), column, 32 / element_bytes(a.type)));
  CHECK_EQ(row[16], poison_word);
}
