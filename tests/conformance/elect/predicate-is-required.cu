// elect.sync may discard the leader's lane number, but not the predicate.
//
// RULE: elect.one-leader
// REQUIRES: sm_90+
// RUN: %launch %s --block 32 -D PREDICATE=1
// RUN: %launch %s --block 32 -D PREDICATE=0 --expect rejected 2>&1 | FileCheck %s
// CHECK: Predicate output expected for instruction 'elect'

#include "gpusem.cuh"

extern "C" __global__ void test(unsigned *out) {
  unsigned leader;
#if PREDICATE
  asm volatile("{ .reg .pred unused; elect.sync %0|unused, 0xffffffff; }" : "=r"(leader));
#else
  asm volatile("elect.sync %0, 0xffffffff;" : "=r"(leader));
#endif
  CHECK_EQ(elect(), leader == lane_id());
}
