// cp gives each lane a row, or with a warp multicast gives the same rows to two or four quarters.
//
// RULE: tcgen05.cp-rows
// REQUIRES: tcgen05
// RUN: %launch %s --block 128 -D 'FORM="128x256b"' -D WORDS=8 -D ROW=lane
// RUN: %launch %s --block 128 -D 'FORM="128x128b"' -D WORDS=4 -D ROW=lane
// RUN: %launch %s --block 128 -D 'FORM="64x128b.warpx2::02_13"' -D WORDS=4 -D ROW=lane%%64
// RUN: %launch %s --block 128 -D 'FORM="64x128b.warpx2::01_23"' -D WORDS=4 \
// RUN:   -D ROW=lane/64*32+lane%%32
// RUN: %launch %s --block 128 -D 'FORM="32x128b.warpx4"' -D WORDS=4 -D ROW=lane%%32

#include "gpusem.cuh"
#include "gpusem/tcgen05.cuh"

extern "C" __global__ void test(unsigned *out) {
  __shared__ small_mma<> mma;
  unsigned base = mma.prepare_unfilled(), lane = own_lane(), row[9];
  for (unsigned word = 0; word < 8; word++)
    operand_word(mma.left, lane, word) = pattern(word, lane);
  publish_operands();
  if (block_leader()) {
    TCGEN05_CP("1." FORM, base + 8, tcgen05_descriptor(mma.left));
    tcgen05_commit(&mma.done);
  }
  tcgen05_wait(&mma.done, 0);
  tmem_read(row, own_quarter(base) + 8);
  tmem_release(base);
  for (unsigned word = 0; word < 9; word++)
    CHECK_EQ(row[word], word < WORDS ? pattern(word, ROW) : poison_word);
}
