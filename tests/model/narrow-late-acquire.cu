// An acquire completes an earlier relaxed read of its word only if its own scope holds the writer.
//
// RUN: %launch %s --grid 2 -D SCOPE=gpu
// RUN: %launch %s --grid 2 -D SCOPE=cta --expect race 2>&1 | FileCheck %s

#include "gpusem.cuh"

extern "C" __global__ void test(unsigned *out) {
  unsigned *flag = out, *data = out + 1;
  if (blockIdx.x == 0) {
    *data = 7;
    store<scope::gpu, order::release>(flag, 1);
    return;
  }
  WAIT_UNTIL(load<scope::gpu, order::relaxed>(flag));
  store<scope::gpu, order::relaxed>(flag, 2);
  CHECK_EQ((load<scope::SCOPE, order::acquire>(flag)), 2);
  // CHECK: narrow-late-acquire.cu:[[@LINE+1]]: race
  CHECK_EQ(*data, 7);
}
