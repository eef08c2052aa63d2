// The cluster barrier does not assemble before sm_90, not even for a launch with no clusters.
//
// RULE: cluster.barrier-publishes
// REQUIRES: sm_90+
// RUN: %launch %s --block 40
// RUN: %launch %s --block 40 --arch sm_80 --expect rejected 2>&1 | FileCheck %s
// CHECK: 'barrier.cluster{{.*}}' requires .target sm_90 or higher

#include "gpusem.cuh"

extern "C" __global__ void test(unsigned *out) {
  out[threadIdx.x] = pattern(threadIdx.x);
  cluster_sync();
  CHECK_EQ(out[39 - threadIdx.x], pattern(39 - threadIdx.x));
}
