// init, inval and the waits have no .shared::cluster form, even for the caller's own barrier.
//
// RULE: mbarrier.remote-no-wait
// REQUIRES: sm_90+
// RUN: %launch %s -D 'SPACE=".shared::cta"'
// RUN: %launch %s -D 'SPACE=".shared::cluster"' --expect rejected 2>&1 | FileCheck %s

#include "gpusem.cuh"

extern "C" __global__ void test(unsigned *out) {
  __shared__ mbarrier bar;
  unsigned address = shared_address(&bar), ended;

  // CHECK-DAG: Illegal modifier '::cluster' for instruction 'mbarrier.init'
  asm volatile("mbarrier.init" SPACE ".b64 [%0], 1;" ::"r"(address) : "memory");
  CHECK_TRUE(!mbarrier_test_wait(&bar, 0));
  asm volatile("mbarrier.arrive" SPACE ".b64 _, [%0];" ::"r"(address) : "memory");
  // CHECK-DAG: Illegal modifier '::cluster' for instruction 'mbarrier.try_wait
  asm volatile("{ .reg .pred p; mbarrier.try_wait.parity" SPACE ".b64 p, [%1], 0; "
               "selp.u32 %0, 1, 0, p; }"
               : "=r"(ended)
               : "r"(address)
               : "memory");
  CHECK_EQ(ended, 1);
  // CHECK-DAG: Illegal modifier '::cluster' for instruction 'mbarrier.inval'
  asm volatile("mbarrier.inval" SPACE ".b64 [%0];" ::"r"(address) : "memory");
}
