// The wait returns when the prerequisite has ended, not when it has signalled, so the prerequisite
// can't wait for anything that follows it.
//
// RULE: griddep.wait-completes
// REQUIRES: sm_90+
// RUN: %launch %s -D AWAIT_REPLY=0 --dependent reply
// RUN: %launch %s -D AWAIT_REPLY=1 --dependent reply --expect deadlock 2>&1 | FileCheck %s

#include "gpusem.cuh"
#include "gpusem/control.cuh"

extern "C" __global__ void test(unsigned *out) {
  out[0] = pattern(0);
  griddep_launch_dependents();
  if (AWAIT_REPLY)
    // CHECK: wait-outlasts-prerequisite.cu:[[@LINE+1]]: deadlock
    WAIT_UNTIL(load<scope::gpu, order::acquire>(&out[64]) == 1);
}

extern "C" __global__ void reply(unsigned *out) {
  griddep_wait();
  store<scope::gpu, order::release>(&out[64], 1);
  CHECK_EQ(out[0], pattern(0));
}
