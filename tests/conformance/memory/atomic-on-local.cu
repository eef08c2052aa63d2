// An atomic's generic address may be in shared memory, but not in the thread's local memory.
//
// RULE: memory.atomic-space
// REQUIRES: sm_80+
// RUN: %launch %s --arg u32:0
// RUN: %launch %s --arg u32:1 --unbounded --expect undefined:memory.atomic-space \
// RUN:   %if model %{ 2>&1 | FileCheck %s %}

#include "gpusem.cuh"

extern "C" __global__ void test(unsigned on_local) {
  __shared__ unsigned in_shared;
  unsigned in_local;
  unsigned *counter = on_local ? &in_local : &in_shared;

  *counter = pattern(0);
  // CHECK: atomic-on-local.cu:[[@LINE+1]]: undefined
  unsigned old = fetch_add<scope::cta>(counter, 5);
  CHECK_EQ(old, pattern(0));
  CHECK_EQ(*counter, pattern(0) + 5);
}
