// Until it has waited, a dependent grid may not overwrite what its prerequisite still reads.
//
// RULE: griddep.overlap-optional, griddep.wait-completes
// REQUIRES: sm_90+
// RUN: %launch %s --arg buffer:64,fill=iota -D WAIT_FIRST=1 --dependent clear
// RUN: %launch %s --arg buffer:64,fill=iota -D WAIT_FIRST=0 --dependent clear --expect race \
// RUN:   %if model %{ 2>&1 | FileCheck %s %}

#include "gpusem.cuh"
#include "gpusem/control.cuh"

extern "C" __global__ void test(unsigned *workspace) {
  griddep_launch_dependents();
  CHECK_EQ(workspace[9], 9);
}

extern "C" __global__ void clear(unsigned *workspace) {
  if (WAIT_FIRST)
    griddep_wait();
  // CHECK: write-before-wait.cu:[[@LINE+1]]
  workspace[9] = 0;
  griddep_wait();
}
