// An increase may not ask for fewer registers than the warp already has.
//
// RULE: setmaxnreg.direction
// REQUIRES: setmaxnreg
// RUN: %launch %s --block 128 -D SECOND=104
// RUN: %launch %s --block 128 -D SECOND=88 --unbounded --expect undefined:setmaxnreg.direction \
// RUN:   %if model %{ 2>&1 | FileCheck %s %}

#include "gpusem.cuh"
#include "gpusem/control.cuh"

extern "C" __global__ void __maxnreg__(128) test(unsigned *out) {
  out[thread_rank()] = pattern(thread_rank());
  setmaxnreg_dec<96>();
  __syncthreads();
  // CHECK: direction.cu:[[@LINE+1]]: undefined: {{.*}}96
  setmaxnreg_inc<SECOND>();
  __syncthreads();
  setmaxnreg_inc<128>();
  CHECK_EQ(out[127 - thread_rank()], pattern(127 - thread_rank()));
}
