// A lane whose bit is set in disable-output-lane keeps its old contents.
//
// RULE: tcgen05.mma-lane-mask
// REQUIRES: tcgen05
// RUN: %launch %s --block 128

#include "gpusem.cuh"
#include "gpusem/tcgen05.cuh"

extern "C" __global__ void test(unsigned *out) {
  __shared__ small_mma<> mma;
  const unsigned mask[4] = {0x00000001, 0xffffffff, 0, 0x80ff0f32};
  unsigned base = mma.prepare();
  if (block_leader()) {
    asm volatile("{ .reg .pred p; setp.ne.u32 p, 0, 0; "
                 "tcgen05.mma.cta_group::1.kind::f16 [%0], %1, %2, %3, {%4, %5, %6, %7}, p; }"
                 :
                 : "r"(base), "l"(tcgen05_descriptor(mma.left)), "l"(tcgen05_descriptor(mma.right)),
                   "r"(instruction_descriptor(128, 16)), "r"(mask[0]), "r"(mask[1]), "r"(mask[2]),
                   "r"(mask[3])
                 : "memory");
    tcgen05_commit(&mma.done);
  }
  tcgen05_wait(&mma.done, 0);
  unsigned seen = tmem_read(own_quarter(base) + 4);
  tmem_release(base);
  if (mask[warp_rank()] >> lane_id() & 1)
    CHECK_EQ(seen, poison_word);
  else
    CHECK_EQ(__uint_as_float(seen), mma.expected(4));
}
