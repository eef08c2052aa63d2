// A trap is a failure that carries the driver's name for it.
//
// REQUIRES: sm_80+
// RUN: %launch %s --arg u32:0
// RUN: %launch %s --arg u32:1 --expect failure:CUDA_ERROR_LAUNCH_FAILED 2>&1 | FileCheck %s
// CHECK: gpusem: failure (CUDA_ERROR_LAUNCH_FAILED)

extern "C" __global__ void test(unsigned trap) {
  if (trap)
    __trap();
}
