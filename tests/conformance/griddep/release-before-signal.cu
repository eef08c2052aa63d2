// A GPU-scope release fence before the signal lets the dependent read earlier writes with no wait.
//
// RULE: griddep.release-before-launch
// REQUIRES: sm_90+
// RUN: %launch %s --grid 2 -D SCOPE=gpu --dependent consume
// RUN: %launch %s --grid 2 -D SCOPE=cta --dependent consume --expect race \
// RUN:   %if model %{ 2>&1 | FileCheck %s %}

#include "gpusem.cuh"
#include "gpusem/control.cuh"

extern "C" __global__ void test(unsigned *out) {
  out[blockIdx.x] = pattern(blockIdx.x);
  fence<scope::SCOPE>();
  griddep_launch_dependents();
}

extern "C" __global__ void consume(unsigned *out) {
  // CHECK: release-before-signal.cu:[[@LINE+1]]
  unsigned early = out[1 - blockIdx.x];
  griddep_wait();
  CHECK_EQ(early, pattern(1 - blockIdx.x));
}
