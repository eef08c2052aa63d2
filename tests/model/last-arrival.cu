// A deadlock on an mbarrier names the line that arrived last, if any has.
//
// RUN: %launch %s --arg u32:2
// RUN: %launch %s --arg u32:1 --expect deadlock 2>&1 | FileCheck %s
// RUN: %launch %s --arg u32:0 --expect deadlock 2>&1 | not grep 'last arrival'

#include "gpusem.cuh"

extern "C" __global__ void test(unsigned arrivals) {
  __shared__ mbarrier bar;
  mbarrier_init(&bar, 2);
  for (unsigned i = 0; i < arrivals; i++)
    // CHECK: its last arrival came from last-arrival.cu:[[@LINE+1]]
    mbarrier_arrive(&bar);
  mbarrier_wait(&bar, 0);
}
