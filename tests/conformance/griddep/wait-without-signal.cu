// A prerequisite that never signals lets its dependent start as its CTAs end, which is before its
// writes need be visible. An ordinary launch has no need to wait.
//
// RULE: griddep.launch-needs-all-ctas, griddep.wait-completes
// REQUIRES: sm_90+
// RUN: %launch %s -D WAIT=1 --dependent consume
// RUN: %launch %s -D WAIT=1 --then consume
// RUN: %launch %s -D WAIT=0 --then consume
// RUN: %launch %s -D WAIT=0 --dependent consume --expect race %if model %{ 2>&1 | FileCheck %s %}

#include "gpusem.cuh"
#include "gpusem/control.cuh"

extern "C" __global__ void test(unsigned *out) {
  out[0] = pattern(0);
}

extern "C" __global__ void consume(unsigned *out) {
  if (WAIT)
    griddep_wait();
  // CHECK: wait-without-signal.cu:[[@LINE+1]]
  CHECK_EQ(out[0], pattern(0));
}
