// Relaxed data behind a released flag is no race, but a reader that does not acquire may miss it.
//
// RUN: %launch %s --grid 2 -D ORDER=acquire
// RUN: %launch %s --grid 2 -D ORDER=relaxed --expect failure 2>&1 | FileCheck %s
// CHECK: a strong load missed a write

#include "gpusem.cuh"

extern "C" __global__ void test(unsigned *out) {
  unsigned *flag = out, *data = out + 1;
  if (blockIdx.x == 0) {
    store<scope::gpu, order::relaxed>(data, 7);
    store<scope::gpu, order::release>(flag, 1);
    return;
  }
  WAIT_UNTIL(load<scope::gpu, order::ORDER>(flag));
  unsigned seen = load<scope::gpu, order::relaxed>(data);
  CHECK_EQ(seen, 7);
}
