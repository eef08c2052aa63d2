// scale-input-d divides the old D by a power of two, and leaves the product whole.
//
// RULE: tcgen05.mma-single-thread
// REQUIRES: tcgen05, !sm_110
// RUN: %launch %s --block 128 -D SCALE=1
// RUN: %launch %s --block 128 -D SCALE=15

#include "gpusem.cuh"
#include "gpusem/tcgen05.cuh"

extern "C" __global__ void test(unsigned *out) {
  __shared__ small_mma<> mma;
  unsigned base = mma.prepare();
  tmem_write(own_quarter(base) + 6, __float_as_uint((own_lane() + 1) << SCALE));
  tmem_sync();
  if (block_leader()) {
    asm volatile("{ .reg .pred p; setp.eq.u32 p, 0, 0; "
                 "tcgen05.mma.cta_group::1.kind::f16 [%0], %1, %2, %3, p, %4; }"
                 :
                 : "r"(base), "l"(tcgen05_descriptor(mma.left)), "l"(tcgen05_descriptor(mma.right)),
                   "r"(instruction_descriptor(128, 16)), "n"(SCALE)
                 : "memory");
    tcgen05_commit(&mma.done);
  }
  tcgen05_wait(&mma.done, 0);
  float seen = tmem_read_float(own_quarter(base) + 6);
  tmem_release(base);
  CHECK_EQ(seen, int(own_lane()) + 1 + mma.expected(6));
}
