// A dependent grid sees what its prerequisite wrote, also after the signal, only once it has waited.
//
// RULE: griddep.wait-completes, griddep.overlap-optional
// REQUIRES: sm_90+
// RUN: %launch %s --grid 2 --block 32 -D WAIT=1 --dependent consume
// RUN: %launch %s --grid 2 --block 32 -D WAIT=0 --dependent consume --expect race \
// RUN:   %if model %{ 2>&1 | FileCheck %s %}

#include "gpusem.cuh"
#include "gpusem/control.cuh"

extern "C" __global__ void test(unsigned *out) {
  griddep_launch_dependents();
  block_fill_pattern(&out[32 * blockIdx.x], 32, blockIdx.x);
}

extern "C" __global__ void consume(unsigned *out) {
  unsigned other = 1 - blockIdx.x;
  if (WAIT)
    griddep_wait();
  // CHECK: wait-shows-writes.cu:[[@LINE+1]]
  CHECK_EQ(out[32 * other + thread_rank()], pattern(thread_rank(), other));
}
