// A load through a plain pointer is an ordinary one, and stays behind griddepcontrol.wait.
//
// Through `const __restrict__` it is LDG.E.CONSTANT, which assumes that no other grid is writing.
//
// RULE: griddep.wait-completes
// REQUIRES: nvdisasm
// DEFINE: %{sass} = %compile %s --build release --emit sass --arch
// RUN: %{sass} sm_90a -D READ_ONLY=0 | FileCheck %s
// RUN: %{sass} sm_120a -D READ_ONLY=0 | FileCheck %s
// RUN: %{sass} sm_120a -D READ_ONLY=1 | not FileCheck %s

#include "gpusem/control.cuh"

#if READ_ONLY
using input = const unsigned *__restrict__;
#else
using input = const unsigned *;
#endif

extern "C" __global__ void test(unsigned *out, input in) {
  // CHECK-NOT: LDG
  // CHECK: ACQBULK
  griddep_wait();
  // CHECK: LDG.E R
  out[threadIdx.x] = in[threadIdx.x];
}
