// A packing load joins the low halves of two columns, and an unpacking store parts them again.
//
// RULE: tmem.ld-st-shapes
// REQUIRES: tmem
// RUN: %launch %s --block 32

#include "gpusem.cuh"
#include "gpusem/tmem.cuh"

extern "C" __global__ void test(unsigned *out) {
  unsigned base = tmem_reserve(), packed[8], parted[16];
  for (unsigned column = 0; column < 16; column++)
    tmem_store(base + column, pattern(16 * lane_id() + column));
  tmem_wait_store();
  TMEM_LOAD_8("32x32b.x8.pack::16b", packed, base);
  tmem_wait_load();
  TMEM_STORE_8("32x32b.x8.unpack::16b", base + 16, packed);
  tmem_wait_store();
  tmem_read(parted, base + 16);
  tmem_release(base);

  for (unsigned column = 0; column < 16; column++) {
    unsigned half = pattern(16 * lane_id() + column) & 0xffff;
    CHECK_EQ(packed[column / 2] >> column % 2 * 16 & 0xffff, half);
    CHECK_EQ(parted[column] & 0xffff, half);
  }
}
