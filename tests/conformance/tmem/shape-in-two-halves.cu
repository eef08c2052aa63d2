// With 16x32bx2 both halves of a warp use the same 16 lanes, the second at a given distance in
// columns.
//
// RULE: tmem.ld-st-shapes
// REQUIRES: tmem
// RUN: %launch %s --block 32

#include "gpusem.cuh"
#include "gpusem/tmem.cuh"

extern "C" __global__ void test(unsigned *out) {
  unsigned base = tmem_reserve(), row[12], first, second;
  asm volatile("tcgen05.st.sync.aligned.16x32bx2.x2.b32 [%0], 8, {%1, %2};"
               :
               : "r"(base), "r"(pattern(lane_id(), 0)), "r"(pattern(lane_id(), 1))
               : "memory");
  tmem_wait_store();
  tmem_read(row, base);
  asm volatile("tcgen05.ld.sync.aligned.16x32bx2.x2.b32 {%0, %1}, [%2], 8;"
               : "=r"(first), "=r"(second)
               : "r"(base)
               : "memory");
  tmem_wait_load();
  tmem_release(base);

  for (unsigned column = 0; column < 12; column++) {
    bool written = lane_id() < 16 && column % 8 < 2;
    CHECK_EQ(row[column], written ? pattern(lane_id() + column / 8 * 16, column % 8) : poison_word);
  }
  CHECK_EQ(first, pattern(lane_id(), 0));
  CHECK_EQ(second, pattern(lane_id(), 1));
}
