// Each shape of 16 lanes deals cells to threads in its own way, the same for a load as for a store.
//
// RULE: tmem.ld-st-shapes
// REQUIRES: tmem
// RUN: %launch %s --block 128 -D BITS=64
// RUN: %launch %s --block 128 -D BITS=128
// RUN: %launch %s --block 128 -D BITS=256

#include "gpusem.cuh"
#include "gpusem/tmem.cuh"

// Each form covers 16 columns. Its register `r` stands for the cell 16 * lane + column.
#if BITS == 64
#define FORM "16x64b.x8"
#define CELL(t, r) (16 * (t / 4 + t % 2 * 8) + t / 2 % 2 + 2 * r)
#elif BITS == 128
#define FORM "16x128b.x4"
#define CELL(t, r) (16 * (t / 4 + r % 2 * 8) + t % 4 + r / 2 * 4)
#else
#define FORM "16x256b.x2"
#define CELL(t, r) (16 * (t / 4 + r / 2 % 2 * 8) + t % 4 * 2 + r % 2 + r / 4 * 8)
#endif

extern "C" __global__ void test(unsigned *out) {
  unsigned base = tmem_reserve(), mine = own_quarter(base), fragment[8], row[16];
  for (unsigned column = 0; column < 16; column++)
    tmem_store(mine + column, pattern(16 * lane_id() + column, warp_rank()));
  tmem_wait_store();

  // The lower 16 lanes are copied over the upper 16.
  TMEM_LOAD_8(FORM, fragment, mine);
  tmem_wait_load();
  TMEM_STORE_8(FORM, at_lane(mine, 16), fragment);
  tmem_wait_store();
  tmem_read(row, mine);
  tmem_release(base);

  for (unsigned r = 0; r < 8; r++)
    CHECK_EQ(fragment[r], pattern(CELL(lane_id(), r), warp_rank()));
  for (unsigned column = 0; column < 16; column++)
    CHECK_EQ(row[column], pattern(lane_id() % 16 * 16 + column, warp_rank()));
}
