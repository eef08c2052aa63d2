// Only a CTA's first signal counts, so a second one publishes nothing that was written in between.
//
// RULE: griddep.launch-needs-all-ctas, griddep.release-before-launch
// REQUIRES: sm_90+
// RUN: %launch %s --grid 2 -D HASTY_CTA=0 --dependent consume --grid 1
// RUN: %launch %s --grid 2 -D HASTY_CTA=1 --dependent consume --grid 1 --expect race \
// RUN:   %if model %{ 2>&1 | FileCheck %s %}

#include "gpusem.cuh"
#include "gpusem/control.cuh"

// Two signals from CTA 0 do not stand in for the one from CTA 1.
extern "C" __global__ void test(unsigned *out) {
  if (blockIdx.x == HASTY_CTA)
    griddep_launch_dependents();
  if (blockIdx.x == 1)
    // CHECK: second-signal-adds-nothing.cu:[[@LINE+1]]
    out[0] = pattern(0);
  fence<scope::gpu>();
  griddep_launch_dependents();
}

extern "C" __global__ void consume(const unsigned *in) {
  CHECK_EQ(in[0], pattern(0));
  griddep_wait();
}
