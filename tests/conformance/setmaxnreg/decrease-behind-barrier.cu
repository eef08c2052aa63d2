// A warpgroup that waits for registers can't reach the barrier behind which they would be freed.
//
// RULE: setmaxnreg.inc-blocks
// REQUIRES: setmaxnreg
// RUN: %launch %s --block 256 -D DECREASE_FIRST=1
// RUN: %launch %s --block 256 -D DECREASE_FIRST=0 --unbounded --expect deadlock \
// RUN:   %if model %{ 2>&1 | FileCheck %s %}

#include "gpusem.cuh"
#include "gpusem/control.cuh"

extern "C" __global__ void __maxnreg__(128) test(unsigned *out) {
  bool donor = warp_rank() < 4;
  out[thread_rank()] = pattern(thread_rank());

  if (donor && DECREASE_FIRST)
    setmaxnreg_dec<64>();
  if (!donor)
    // CHECK: decrease-behind-barrier.cu:[[@LINE+1]]: deadlock
    setmaxnreg_inc<192>();
  __syncthreads();
  if (donor && !DECREASE_FIRST)
    setmaxnreg_dec<64>();
  CHECK_EQ(out[255 - thread_rank()], pattern(255 - thread_rank()));
}
