// elect.sync does not assemble for a target before sm_90.
//
// RULE: elect.target
// REQUIRES: sm_90+
// RUN: %launch %s --block 32
// RUN: %launch %s --block 32 --arch sm_80 --expect rejected 2>&1 | FileCheck %s
// CHECK: 'elect' requires .target sm_90 or higher

#include "gpusem.cuh"

extern "C" __global__ void test(unsigned *out) {
  CHECK_EQ(__syncthreads_count(elect()), 1);
}
