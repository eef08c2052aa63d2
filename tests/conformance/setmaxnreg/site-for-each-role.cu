// The warps of a warpgroup may reach a setmaxnreg in different branches, if they ask for the same.
//
// RULE: setmaxnreg.whole-warpgroup, setmaxnreg.inc-blocks
// REQUIRES: setmaxnreg
// RUN: %launch %s --block 256 -D IDLE_REGISTERS=64
// RUN: %launch %s --block 256 -D IDLE_REGISTERS=24 --unbounded \
// RUN:   --expect undefined:setmaxnreg.whole-warpgroup %if model %{ 2>&1 | FileCheck %s %}

#include "gpusem.cuh"
#include "gpusem/control.cuh"

extern "C" __global__ void __maxnreg__(128) test(unsigned *out) {
  if (warp_rank() == 0) {
    // CHECK: site-for-each-role.cu:[[@LINE+1]]: undefined: {{.*}}a different one
    setmaxnreg_dec<64>();
    out[lane_id()] = pattern(lane_id());
  } else if (warp_rank() < 4) {
    asm volatile("setmaxnreg.dec.sync.aligned.u32 %0; // idle" ::"n"(IDLE_REGISTERS));
  } else {
    setmaxnreg_inc<192>();
  }
  __syncthreads();
  CHECK_EQ(out[lane_id()], pattern(lane_id()));
}
