// What uses a load's register gets the loaded value with no wait, be it arithmetic or a store to
// other cells.
//
// RULE: tmem.ld-register-dependency
// REQUIRES: tmem
// RUN: %launch %s --block 32

#include "gpusem.cuh"
#include "gpusem/tmem.cuh"

extern "C" __global__ void test(unsigned *out) {
  unsigned base = tmem_reserve();
  tmem_write(base, pattern(lane_id(), 20));
  unsigned loaded = tmem_load(base);
  out[lane_id()] = 3 * loaded;
  tmem_write(base + 1, loaded);
  unsigned copy = tmem_read(base + 1);
  tmem_release(base);
  CHECK_EQ(out[lane_id()], 3 * pattern(lane_id(), 20));
  CHECK_EQ(copy, pattern(lane_id(), 20));
}
