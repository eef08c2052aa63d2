// The register count must be a multiple of 8 from 24 to 256.
//
// RULE: setmaxnreg.operand
// REQUIRES: setmaxnreg
// RUN: %launch %s --block 384 -D FEWER=24 -D MORE=256
// RUN: %launch %s --block 384 -D FEWER=16 -D MORE=256 --expect rejected 2>&1 | FileCheck %s
// RUN: %launch %s --block 384 -D FEWER=28 -D MORE=256 --expect rejected 2>&1 | FileCheck %s
// RUN: %launch %s --block 384 -D FEWER=24 -D MORE=264 --expect rejected 2>&1 | FileCheck %s
// CHECK: setmaxnreg{{.*}} expected to be {{in range .24..256.|multiple of 8}}

#include "gpusem.cuh"
#include "gpusem/control.cuh"

// Each warpgroup starts with 168 registers a thread, and the third keeps them.
extern "C" __global__ void __launch_bounds__(384, 1) test(unsigned *out) {
  unsigned kept = out[thread_rank()] + pattern(thread_rank());
  if (warp_rank() < 4)
    setmaxnreg_dec<FEWER>();
  else if (warp_rank() < 8)
    setmaxnreg_inc<MORE>();
  out[thread_rank()] = kept;
  __syncthreads();
  CHECK_EQ(out[383 - thread_rank()], pattern(383 - thread_rank()));
}
