// A warpgroup must synchronise between one setmaxnreg and the next.
//
// RULE: setmaxnreg.whole-warpgroup
// REQUIRES: setmaxnreg
// RUN: %launch %s --block 128 -D SYNC=__syncthreads
// RUN: %launch %s --block 128 -D SYNC=__syncwarp --unbounded \
// RUN:   --expect undefined:setmaxnreg.whole-warpgroup %if model %{ 2>&1 | FileCheck %s %}

#include "gpusem.cuh"
#include "gpusem/control.cuh"

extern "C" __global__ void __maxnreg__(128) test(unsigned *out) {
  out[thread_rank()] = pattern(thread_rank());
  setmaxnreg_dec<64>();
  SYNC();
  // CHECK: synchronise-between.cu:[[@LINE+1]]: undefined
  setmaxnreg_inc<128>();
  __syncthreads();
  CHECK_EQ(out[127 - thread_rank()], pattern(127 - thread_rank()));
}
