// The compiler may move a read-only load above the wait, so such a load can't take the
// prerequisite's results. This kernel has the load where the compiler is free to put it.
//
// RULE: griddep.wait-completes
// REQUIRES: sm_90+
// RUN: %launch %s -D READ_ONLY=0 --dependent consume
// RUN: %launch %s -D READ_ONLY=1 --dependent consume --expect race \
// RUN:   %if model %{ 2>&1 | FileCheck %s %}

#include "gpusem.cuh"
#include "gpusem/control.cuh"

extern "C" __global__ void test(unsigned *out) {
  griddep_launch_dependents();
  out[0] = pattern(0);
}

extern "C" __global__ void consume(const unsigned *in) {
  unsigned seen;
  if (READ_ONLY)
    // CHECK: read-only-load-above-wait.cu:[[@LINE+1]]
    asm volatile("ld.global.nc.u32 %0, [%1];" : "=r"(seen) : "l"(global_address(in)));
  griddep_wait();
  if (!READ_ONLY)
    seen = in[0];
  CHECK_EQ(seen, pattern(0));
}
