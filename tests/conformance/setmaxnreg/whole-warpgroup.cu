// All four warps of a warpgroup must run a setmaxnreg, even if only one has work to do.
//
// RULE: setmaxnreg.whole-warpgroup
// REQUIRES: setmaxnreg
// RUN: %launch %s --block 128 -D WARPS=4
// RUN: %launch %s --block 128 -D WARPS=1 --unbounded \
// RUN:   --expect undefined:setmaxnreg.whole-warpgroup %if model %{ 2>&1 | FileCheck %s %}

#include "gpusem.cuh"
#include "gpusem/control.cuh"

extern "C" __global__ void __maxnreg__(128) test(unsigned *out) {
  out[thread_rank()] = pattern(thread_rank());
  if (warp_rank() < WARPS)
    // CHECK: whole-warpgroup.cu:[[@LINE+1]]: undefined
    setmaxnreg_dec<64>();
  __syncthreads();
  CHECK_EQ(out[127 - thread_rank()], pattern(127 - thread_rank()));
}
