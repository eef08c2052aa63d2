// Each of the 128 lanes by 512 columns holds a word of its own.
//
// RULE: tmem.geometry, tmem.alloc-result
// REQUIRES: tmem
// RUN: %launch %s --block 128

#include "gpusem.cuh"
#include "gpusem/tmem.cuh"

extern "C" __global__ void test(unsigned *out) {
  unsigned base = tmem_reserve(512), words[8], wrong = 0;
  for (unsigned column = 0; column < 512; column += 8) {
    for (unsigned i = 0; i < 8; i++)
      words[i] = pattern(column + i, own_lane());
    TMEM_STORE_8("32x32b.x8", own_quarter(base) + column, words);
    tmem_wait_store();
  }
  tmem_sync();
  for (unsigned column = 0; column < 512; column++)
    wrong += tmem_read(own_quarter(base) + column) != pattern(column, own_lane());
  tmem_release(base, 512);
  CHECK_EQ(base, 0);
  CHECK_EQ(wrong, 0);
}
