// The register list must be as long as the shape and the repeat count say.
//
// RULE: tmem.ld-st-vector-size, tmem.ld-st-shapes
// REQUIRES: tmem
// RUN: %launch %s --block 32 -D 'STORE="32x32b.x8"' -D 'LOAD="32x32b.x8"'
// RUN: %launch %s --block 32 -D 'STORE="32x32b.x4"' -D 'LOAD="32x32b.x8"' --expect rejected \
// RUN:   2>&1 | FileCheck %s
// RUN: %launch %s --block 32 -D 'STORE="32x32b.x8"' -D 'LOAD="16x128b.x8"' --expect rejected \
// RUN:   2>&1 | FileCheck %s
// CHECK: vector size mismatch

#include "gpusem.cuh"
#include "gpusem/tmem.cuh"

extern "C" __global__ void test(unsigned *out) {
  unsigned base = tmem_reserve(), stored[8], loaded[8];
  fill_pattern(stored, 8, lane_id());
  TMEM_STORE_8(STORE, base, stored);
  tmem_wait_store();
  TMEM_LOAD_8(LOAD, loaded, base + 4);
  tmem_wait_load();
  tmem_release(base);
  for (unsigned i = 0; i < 8; i++)
    CHECK_EQ(loaded[i], i < 4 ? pattern(4 + i, lane_id()) : poison_word);
}
